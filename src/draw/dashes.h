/* Marks at even distances along a line that comes in pieces. They keep their places on the line
 * however it is cut up, so they do not crawl from frame to frame. */
#ifndef PENDULA_DRAW_DASHES_H
#define PENDULA_DRAW_DASHES_H

#include "draw/canvas.h"

typedef struct {
    Point from, to;
    double start, end; /* how far along the line these are, in dots */
} Stretch;

void dashes_dot(Canvas *canvas, Stretch stretch, Ink ink);
/* On its right, like a wall. */
void dashes_hatch(Canvas *canvas, Stretch stretch, Ink ink);

#endif
