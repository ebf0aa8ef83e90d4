/* A picture for a file: smooth lines, fills and text, which come out the same as SVG or as pixels.
 *
 * A Point is from the top left corner, with y downwards. Any position is allowed: what is outside,
 * or not finite, is left out. Later marks cover earlier ones. */
#ifndef PENDULA_DRAW_SHEET_H
#define PENDULA_DRAW_SHEET_H

#include "draw/bitmap.h"
#include "draw/ink.h"
#include "draw/stroke.h"

typedef enum { SHEET_SVG, SHEET_PNG, SHEET_PIXELS } SheetFormat;

typedef struct {
    SheetFormat format;
    int width, height; /* in pixels */
    double unit;       /* pixels for a length of 1 in all the calls below; 0 means 1 */
    Ground ground;
} SheetSpec;

typedef struct Sheet Sheet;

/* SHEET_PIXELS takes no file. SHEET_PNG fails, naming libpng, in a build without it. */
Sheet *sheet_create(SheetSpec spec, FILE *file, Error *error);
/* Completes the file, on which write errors are left, and frees the sheet. */
bool sheet_finish(Sheet *sheet, Error *error);
/* Frees it without completing the file. It takes NULL. */
void sheet_discard(Sheet *sheet);

Point sheet_size(const Sheet *sheet);
Ground sheet_ground(const Sheet *sheet);
Colour sheet_colour(const Sheet *sheet, Ink ink);

/* Lines that follow each other with one stroke make one path. A line of no length is a dot. */
void sheet_line(Sheet *sheet, Point from, Point to, const LineStyle *stroke);
void sheet_outline(Sheet *sheet, const Point *corners, size_t count, const LineStyle *stroke);
/* Its edges must not cross. */
void sheet_polygon(Sheet *sheet, const Point *corners, size_t count, Colour colour);
void sheet_rectangle(Sheet *sheet, Rectangle area, Colour colour);
void sheet_disc(Sheet *sheet, Point centre, double radius, Colour colour);
/* In SVG it is real text; in pixels it is in the letters of draw/font.h. It takes NULL. */
void sheet_text(Sheet *sheet, Point at, const char *text, Lettering lettering);
/* Both are for the marks that follow. The opacity starts as 1. */
void sheet_scale_unit(Sheet *sheet, double times);
void sheet_set_opacity(Sheet *sheet, double opacity);

/* The rest is not for SVG. The bitmap holds all that has been drawn so far. */
Bitmap *sheet_bitmap(Sheet *sheet);
void sheet_clear(Sheet *sheet);

#endif
