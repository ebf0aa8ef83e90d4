/* The part of space that the camera must keep in view. It starts as all that the mechanism can
 * reach by turning, and then only grows, in jumps, so the picture holds still. */
#ifndef PENDULA_DRAW_FRAMING_H
#define PENDULA_DRAW_FRAMING_H

#include "draw/figures.h"

typedef struct {
    Vector low, high;
} Extent;

#define EXTENT_EMPTY ((Extent){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

typedef struct {
    Extent extent;     /* measured from the anchor; in 3-D, the upright cylinder that fits in it */
    Vector anchor;     /* the origin, or the point that is followed */
    Extent first;      /* the extent before any growth */
    bool follows_body; /* the mechanism has run away, so a body of it is followed */
    double clearance;  /* the greatest radius of a bob that leaves the others clear */
    double bob_radius; /* of the heaviest bob at its default mass */
} Framing;

/* From the start values; it disturbs the poses. `row` is scratch. */
Framing framing_start(Figures *figures, const Setup *setup, double *row);
/* After an edit, keeps the old extent if it will still do, so that the edit can be seen. */
void framing_carry_over(Framing *framing, const Framing *old);
/* Takes in the figures' present poses. */
void framing_update(Framing *framing, const Figures *figures);

/* Where the thing is that a camera would follow; the origin if there is none. */
Vector framing_subject(const Figures *figures);

/* A point that is not finite is ignored. */
void extent_include(Extent *extent, Vector point);
Vector extent_centre(Extent extent);
Vector extent_size(Extent extent);
double extent_longest_side(Extent extent);

#endif
