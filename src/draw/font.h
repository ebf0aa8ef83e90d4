/* Sans-serif letters as lines of a round pen, so that a picture needs no font from the system.
 *
 * It has Latin with its accents, Greek, Cyrillic, indices and the common signs of mathematics. Any
 * other character shows as a box that holds its code in hexadecimal. Lengths are in ems, from the
 * start of the baseline, with y upwards. Widths are close to Helvetica's. */
#ifndef PENDULA_DRAW_FONT_H
#define PENDULA_DRAW_FONT_H

#include "draw/plane.h"

#define FONT_WEIGHT 0.084 /* the pen's width */

/* `weight` is the share of FONT_WEIGHT that this line has. */
typedef void FontPen(void *context, Point from, Point to, double weight);

void font_trace(const char *text, FontPen *pen, void *context);
double font_width(const char *text);

#endif
