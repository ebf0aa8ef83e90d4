/* Where the corners and rims of a placed figure lie in space. */
#ifndef PENDULA_DRAW_GEOMETRY_H
#define PENDULA_DRAW_GEOMETRY_H

#include "draw/figures.h"

enum { BOX_CORNERS = 8, MAX_OUTLINE = 9 };

/* `first` and `second` are radii a quarter turn apart. */
typedef struct {
    Vector centre, first, second;
} Circle;

/* About `axis`, or about z if that is zero. */
Circle circle_about(Vector centre, Vector axis, double radius);
Vector circle_point(Circle circle, double angle);

/* A ring, the equator of a sphere, or the base of a cone. It turns with the figure. */
Circle figure_circle(const Figure *figure);
/* A box's corners, or those of a cart's body: in order round its face towards +z, and then round
 * the opposite face. Returns how many differ, which is 4 if it has no depth. */
size_t figure_corners(const Figure *figure, Vector corners[BOX_CORNERS]);
/* Points on the edge of a figure that show how far it reaches. Returns how many there are. */
size_t figure_outline(const Figure *figure, bool is_3d, Vector points[MAX_OUTLINE]);

#endif
