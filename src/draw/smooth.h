/* How a canvas's marks look when it is backed by a sheet. Lengths are in dots. */
#ifndef PENDULA_DRAW_SMOOTH_H
#define PENDULA_DRAW_SMOOTH_H

#include "draw/sheet.h"

enum { SMOOTH_CAPTION_HEIGHT = 11 };

void smooth_dot(Sheet *sheet, Point at, Ink ink);
/* With a `spacing` above 1 it is dashed. */
void smooth_line(Sheet *sheet, Point from, Point to, int spacing, Ink ink);
void smooth_disc(Sheet *sheet, Point centre, double radius, Ink ink);
void smooth_circle(Sheet *sheet, Point centre, double radius, Ink ink);
void smooth_bar(Sheet *sheet, Point from, Point to, double width, Ink ink);
/* In a tint of the ink, with no outline. */
void smooth_face(Sheet *sheet, const Point *corners, size_t count, Ink ink);
void smooth_panel(Sheet *sheet, Rectangle area, Ink ink);
/* `along` has length 1. */
void smooth_arrowhead(Sheet *sheet, Point tip, Point along, Ink ink);
/* Centred on `at`. */
void smooth_symbol(Sheet *sheet, Point at, char symbol, Ink ink);
/* To one side of `at`, and moved or shrunk to fit on the sheet. */
void smooth_label(Sheet *sheet, Point at, bool on_left, const char *text, Ink ink);
/* Along the top, and shrunk to fit. */
void smooth_caption(Sheet *sheet, const char *text);

#endif
