/* What a chart shows. Zeroed fields are good defaults. */
#ifndef PENDULA_DRAW_CHART_DATA_H
#define PENDULA_DRAW_CHART_DATA_H

#include <stdbool.h>

#include "draw/curve.h"

typedef struct {
    const char *name, *unit; /* either may be NULL or empty */
    bool logarithmic;        /* values that are not positive are left out */
    double low, high;        /* fitted to the data unless low < high */
} Axis;

/* Series i is drawn in ink_series(i), and has a mark of its own, so colour is never needed. */
typedef struct {
    const char *name;    /* for the legend; may be NULL */
    const Point *points; /* one that is not finite breaks the line */
    size_t count;
    CurveStyle style;
} Series;

/* Keeps a live chart's ranges steady from frame to frame. Zero it to fit afresh. */
typedef struct {
    double low[2], high[2];
} ChartMemory;

typedef struct {
    const char *title; /* may be NULL */
    Axis x, y;
    const Series *series;
    size_t series_count;
    /* If positive, a canvas shows the last `sweep` of x like an oscilloscope: new points overwrite
     * old ones from left to right, so few cells change. x must not fall. */
    double sweep;
    ChartMemory *memory; /* NULL for a chart that is drawn once */
    bool equal; /* a unit is as long on one axis as on the other, for which one is widened */
    /* For a family too large for a legend: a value for each series, which gives its colour in a
     * file, and their name and range. */
    const double *shades;
    Axis shade;
} Chart;

#endif
