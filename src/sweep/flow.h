/* A sweep's equations, with the parameters that differ between its points left as symbols. */
#ifndef PENDULA_SWEEP_FLOW_H
#define PENDULA_SWEEP_FLOW_H

#include "event/enclosure.h"
#include "sim/system.h"
#include "sweep/sweep.h"

typedef struct {
    Arena arena;
    System *system;
    const Tableau *tableau; /* of a fixed step */
    double step;
    size_t order; /* of Taylor's method, or else 0 */
    double tolerance;

    size_t size;        /* the state, and then the work if it is needed */
    size_t *parameters; /* those that are left free */
    size_t parameter_count;
    /* The time, what is integrated, and the free parameters. For Taylor's method they are the
     * system's whole point, with split angles. */
    Expr *arguments;
    size_t argument_count;
    size_t *angles; /* the coordinates that are split */
    size_t angle_count;
    Expr *pivots; /* those that can fail */
    size_t pivot_count;

    Expr *rates;   /* and after them the least pivot */
    Expr *columns; /* zero for those that nothing reads */
    size_t column_count;
    Expr until, section; /* EXPR_NONE if absent */
    Expr margin;         /* positive where `until` holds, and continuous as far as may be */
} Flow;

/* `setup` is at any point of the grid. Free the flow even if this fails. It is left with no
 * tableau and no order if lanes cannot serve: for another method, a contact, friction or a
 * Lagrangian that jumps. Fixed steps take no constraints or held inputs, and Taylor's method no
 * branches. */
bool flow_build(Flow *flow, const SweepSpec *spec, const Setup *setup, Error *error);
void flow_free(Flow *flow);

/* Adds to a condition, which may be EXPR_NONE, that --until holds nowhere while the arguments stay
 * in their balls, and that the section keeps to its side. `sense` is 1 while that awaits a rise,
 * and -1 for a fall. A NaN fails both tests. False without memory. */
bool flow_screen(const Flow *flow, const Ball *balls, Expr sense, Expr *no_event);

/* The total time derivative. */
Expr flow_slope(const Flow *flow, Expr expr);

#endif
