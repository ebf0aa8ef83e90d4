/* Marks on a canvas, in dots, each with a form that reads in ASCII and one for a sheet. However
 * large a mark is, it costs no more than the canvas. */
#ifndef PENDULA_DRAW_MARKS_H
#define PENDULA_DRAW_MARKS_H

#include "draw/canvas.h"

void mark_disc(Canvas *canvas, Point centre, double radius, Ink ink);
/* It hides what is behind it. */
void mark_circle(Canvas *canvas, Point centre, double radius, Ink ink);
/* A line whose half-width changes evenly from one end to the other. */
void mark_bar(Canvas *canvas, Point from, Point to, double from_half, double to_half, Ink ink);
void mark_coil(Canvas *canvas, Point from, Point to, int turns, double radius, Ink ink);
/* An upright rectangle that hides what is behind it. */
void mark_panel(Canvas *canvas, Rectangle area, Ink ink);
/* Hides what is behind a convex polygon. On a sheet it is tinted with the ink. */
void mark_face(Canvas *canvas, const Point *corners, size_t count, Ink ink);
/* The sizes of hatching that suit a canvas. */
double mark_hatch_depth(const Canvas *canvas);
double mark_wall_spacing(const Canvas *canvas);
/* One stroke, on the right of a surface that passes `root` in `direction`. */
void mark_hatch(Canvas *canvas, Point root, Point direction, double depth, Ink ink);
/* A line hatched on its right, looking along it. One hatch starts at `from`. */
void mark_hatched(Canvas *canvas, Point from, Point to, double spacing, double depth, Ink ink);
void mark_arrowhead(Canvas *canvas, Point tip, Point direction, Ink ink);
void mark_burst(Canvas *canvas, Point centre, double radius, Ink ink);
/* Just beyond `at` in `direction`, and moved to fit on the canvas. */
void mark_label(Canvas *canvas, Point at, Point direction, const char *text, Ink ink);

double segment_distance(Point point, Point from, Point to);

#endif
