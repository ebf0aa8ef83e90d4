/* A sweep's equations, with the parameters that differ between its points left as symbols. */
#ifndef PENDULA_SWEEP_FLOW_H
#define PENDULA_SWEEP_FLOW_H

#include "sim/system.h"
#include "sweep/sweep.h"

typedef struct {
    Arena arena;
    System *system;
    const Tableau *tableau;
    double step;

    size_t size;        /* the state, and then the work if anything reads it */
    size_t *parameters; /* those that are left free */
    size_t parameter_count;
    Expr *arguments; /* the time, what is integrated, and the free parameters */
    size_t argument_count;

    Expr *rates;   /* and after them the least pivot */
    Expr *columns; /* zero for those that nothing reads */
    size_t column_count;
    Expr until, section; /* EXPR_NONE if absent */
    Expr margin;         /* positive where `until` holds, and continuous as far as may be */
} Flow;

/* `setup` is at any point of the grid. Free the flow even if this fails. It is left with no
 * tableau if lanes cannot serve: for another method, a controller, a contact, friction or a
 * Lagrangian that jumps. */
bool flow_build(Flow *flow, const SweepSpec *spec, const Setup *setup, Error *error);
void flow_free(Flow *flow);

/* The total time derivative. */
Expr flow_slope(const Flow *flow, Expr expr);

#endif
