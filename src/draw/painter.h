/* Lines in a model's space, put on a canvas through a camera. */
#ifndef PENDULA_DRAW_PAINTER_H
#define PENDULA_DRAW_PAINTER_H

#include "draw/camera.h"
#include "draw/geometry.h"

enum { ARC_PIECES = 48, MAX_ARC_PIECES = 3 * ARC_PIECES };

typedef struct {
    Canvas *canvas;
    const Camera *camera;
    const Figures *figures;
    const Framing *framing;
    double bob_mass;                      /* of a bob of the usual size */
    double largest_force, largest_torque; /* these get the longest arrows */
    double longest_arrow; /* in the model's lengths; 0 for one that suits the canvas */
    bool omits_labels;
    bool is_ghost;
    Ink ghost_ink;
} Painter;

static inline Point painter_project(const Painter *painter, Vector point)
{
    return camera_project(painter->camera, point);
}

/* How many straight pieces make an arc look round. */
static inline int painter_arc_pieces(const Painter *painter)
{
    return painter->canvas->sheet ? MAX_ARC_PIECES : ARC_PIECES;
}

/* A ghost has its own ink, and its straight lines are dotted. */
void painter_stroke(const Painter *painter, Vector from, Vector to, Ink ink);
void painter_arc(const Painter *painter, Circle circle, double from, double to, Ink ink);

/* That of its `colour`, if it has one. */
Ink figure_ink(const Figure *figure, Ink usual);

#endif
