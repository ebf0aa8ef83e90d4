/* The shape `curve`: a wire, a bowl or a track, given as a point that depends on one variable. */
#ifndef PENDULA_DRAW_WIRE_H
#define PENDULA_DRAW_WIRE_H

#include "draw/painter.h"

/* In pieces that are fine enough for the camera. Jumps and undefined stretches are left out. */
void paint_wire(const Painter *painter, const Figure *figure);

#endif
