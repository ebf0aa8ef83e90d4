/* What an axis spans, and its ticks at round numbers: shared by every kind of chart. */
#ifndef PENDULA_DRAW_SCALE_H
#define PENDULA_DRAW_SCALE_H

#include "base/number.h"
#include "draw/chart_data.h"

/* The ends are finite and low < high. On a logarithmic scale they are exponents of ten. */
typedef struct {
    double low, high;
    bool logarithmic;
} Scale;

typedef struct {
    double fraction; /* of the way from low to high */
    NumberText label;
} Tick;

enum { SCALE_MAX_TICKS = 24 };

typedef struct {
    Tick at[SCALE_MAX_TICKS];
    int count;
    int label_width; /* of the longest */
} Ticks;

typedef struct {
    char text[160];
} AxisTitle;

/* The value, or its logarithm; not finite if the axis cannot show it. */
double axis_measure(const Axis *axis, double value);
/* "name [unit]" */
AxisTitle axis_title(const Axis *axis);
/* A lone series needs none when the y axis names it. */
bool chart_has_legend_entry(const Chart *chart, size_t series);

/* From measures, which may be equal, or an empty range, with `margin` of the span at each end. */
Scale scale_between(double low, double high, bool logarithmic, double margin);
/* Where a sweep has got to. */
double chart_latest_x(const Chart *chart);
/* Fits both axes to the data, or as they are fixed, and updates the chart's memory. */
void scale_fit_chart(const Chart *chart, Scale *x, Scale *y);

/* Widens one of the scales about its middle, so that a unit is as long on both in an area of this
 * size. */
void scale_equalise(Scale *x, Scale *y, Point size);

/* 0 at the low end and 1 at the high. */
double scale_fraction(const Scale *scale, double value);

/* At least two, and no more than `wanted` where round numbers allow. */
Ticks scale_ticks(const Scale *scale, int wanted);
/* As many as can be written side by side in `width` characters. */
Ticks scale_ticks_across(const Scale *scale, int width);

#endif
