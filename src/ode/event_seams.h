/* Watches quantities that ought to be continuous, but are written in pieces with `if`, `sign`,
 * `floor`, `mod` or `wrap`. A seam is where one piece gives way to another, and its side is the
 * number that selects the piece. Evaluating the old piece and the new at one point tells a jump
 * from a join.
 *
 * Arguments are those of event_functions.h. */
#ifndef PENDULA_ODE_EVENT_SEAMS_H
#define PENDULA_ODE_EVENT_SEAMS_H

#include "ode/event_functions.h"

typedef struct Seams Seams;

typedef struct {
    bool timed;           /* the time alone decides the seams that were crossed */
    const double *before; /* each quantity, by its old piece */
    const double *change; /* and its jump; 0 for one that rounding could explain */
} SeamJump;

bool seams_exist(const Graph *graph, const Expr *quantities, size_t count);

/* The quantities are the spec's results. It extends `graph`, which is the spec's, and gives NULL if
 * they have no seams. */
bool seams_build(Seams **seams, Graph *graph, const KernelSpec *spec, Error *error);
void seams_destroy(Seams *seams);

/* Remembers the sides that a point is on, and its held values. */
void seams_take_sides(Seams *seams, const double *arguments);

/* Functions that fall below zero when a remembered side is left. It points `step` at the held
 * values that they need. */
EventFunctions *seams_guards(Seams *seams, EventStep *step);

/* Compares the remembered pieces with a point's own, just past a seam. NULL if nothing jumps. The
 * result lasts until the next call. */
const SeamJump *seams_jump(Seams *seams, const double *arguments);

/* Whether a seam lies between two points, or one of them has landed exactly on it. */
bool seams_lie_between(Seams *seams, const double *one, const double *other);

#endif
