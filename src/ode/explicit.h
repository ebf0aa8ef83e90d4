/* A step of an explicit Runge-Kutta method, as expressions. */
#ifndef PENDULA_ODE_EXPLICIT_H
#define PENDULA_ODE_EXPLICIT_H

#include "base/tableau.h"
#include "expr/graph.h"

typedef struct {
    const Tableau *tableau;
    const Expr *point; /* the symbols of the time and then the state */
    const Expr *rates;
    size_t size;
    Expr length;
} ExplicitStep;

/* Gives the state's change. `slopes` comes with the rates at the start, however the caller has
 * them, and is overwritten. `stage` is room for a point. */
void explicit_express_change(Graph *graph, const ExplicitStep *step, Expr *slopes, Expr *stage,
                             Expr *change);

#endif
