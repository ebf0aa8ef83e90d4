/* Watches quantities that ought to be continuous, but are written in pieces with `if`, `sign`,
 * `floor`, `mod` or `wrap`. A discontinuity is a place where one piece gives way to another, so
 * that the quantity may jump; its side is the number that selects the piece. Evaluating the old
 * piece and the new at one point tells whether it does. event/search.h finds the places, by their
 * guards.
 *
 * Arguments are those of event_functions.h. */
#ifndef PENDULA_EVENT_DISCONTINUITY_H
#define PENDULA_EVENT_DISCONTINUITY_H

#include "event/event_functions.h"

typedef struct Discontinuities Discontinuities;

typedef struct {
    bool timed;           /* the time alone decides the discontinuities that were crossed */
    const double *before; /* each quantity, by its old piece */
    const double *change; /* and its jump; 0 for one that rounding could explain */
} Jump;

/* Whether the node is one of those operations, and not the guard of a derivative. */
bool expr_is_discontinuity(const Graph *graph, Expr expr);
/* Of a `mod` or a `wrap`: its period, and how many whole ones it has taken away. They are counted
 * from the remainder itself, so that the two change at the same point. */
Expr remainder_period(Graph *graph, Expr remainder);
Expr remainder_whole_periods(Graph *graph, Expr remainder);

bool discontinuities_exist(const Graph *graph, const Expr *quantities, size_t count);

/* The quantities are the spec's results. It extends `graph`, which is the spec's, and gives NULL if
 * they have no discontinuities. */
bool discontinuities_build(Discontinuities **set, Graph *graph, const KernelSpec *spec,
                           Error *error);
void discontinuities_destroy(Discontinuities *set);

/* Remembers the sides that a point is on, and its held values. */
void discontinuities_take_sides(Discontinuities *set, const double *arguments);

/* Functions that fall below zero when a remembered side is left. It points `step` at the held
 * values that they need. */
EventFunctions *discontinuities_guards(Discontinuities *set, EventStep *step);

/* Compares the remembered pieces with a point's own, just past a discontinuity in the step. NULL
 * if nothing jumps. The result lasts until the next call. */
const Jump *discontinuities_jump(Discontinuities *set, const EventStep *step,
                                 const double *arguments);

/* Whether a discontinuity lies between two points, or one of them has landed exactly on it. */
bool discontinuities_lie_between(Discontinuities *set, const double *one, const double *other);

#endif
