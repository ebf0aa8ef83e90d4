/* How each shape looks. */
#ifndef PENDULA_DRAW_PAINT_H
#define PENDULA_DRAW_PAINT_H

#include "draw/painter.h"

/* From back to front. */
typedef enum {
    LAYER_NONE,
    LAYER_SETTING,
    LAYER_LINKS,
    LAYER_BODIES,
    LAYER_RODS,
    LAYER_BOBS,
    LAYER_FORCES
} Layer;

Layer paint_layer(const Figure *figure);
void paint_figure(const Painter *painter, const Figure *figure);
/* On a floor at that height, with a plumb line from a bob. */
void paint_shadow(const Painter *painter, const Figure *figure, double floor_height);

/* Of a bob, or anything round, in dots. */
double paint_radius(const Painter *painter, const Figure *figure);
/* False if the force is too small to show. */
bool paint_arrow_ends(const Painter *painter, const Figure *figure, Point *tail, Point *tip);

#endif
