/* Boxes, spheres and cones in space. Each hides what is behind it, and bears lines that show how it
 * is turned. A ghost hides nothing. */
#ifndef PENDULA_DRAW_SOLIDS_H
#define PENDULA_DRAW_SOLIDS_H

#include "draw/painter.h"

/* A box that has depth. */
void paint_block(const Painter *painter, const Figure *figure);
void paint_sphere(const Painter *painter, const Figure *figure);
void paint_cone(const Painter *painter, const Figure *figure);

#endif
