/* What a sheet is made of: SVG or pixels. Lengths are in pixels, and every position is finite. */
#ifndef PENDULA_DRAW_MEDIUM_H
#define PENDULA_DRAW_MEDIUM_H

#include "draw/bitmap.h"
#include "draw/stroke.h"

typedef struct Raster Raster;

typedef struct {
    FILE *file;
    double opacity;
    size_t steps;   /* in the SVG path so far */
    Raster *raster; /* NULL for SVG */
} Paper;

typedef struct {
    bool (*start)(Paper *paper, int width, int height, Colour ground, Error *error);
    void (*start_path)(Paper *paper, const LineStyle *stroke);
    /* It `joins` if the last line ended at `from`. */
    void (*line)(Paper *paper, Point from, Point to, bool joins);
    void (*end_path)(Paper *paper);
    /* The corners are to be multiplied by `scale`. */
    void (*polygon)(Paper *paper, const Point *corners, size_t count, double scale, Colour colour);
    void (*disc)(Paper *paper, Point centre, double radius, Colour colour);
    void (*text)(Paper *paper, Point at, const char *text, Lettering lettering);
    bool (*write)(Paper *paper, Error *error);
} Medium;

extern const Medium svg_medium, raster_medium;

Bitmap *raster_bitmap(Raster *raster);
void raster_destroy(Raster *raster);

#endif
