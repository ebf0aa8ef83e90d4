/* A system of first-order equations, y' = f(t, y, held), as expressions. */
#ifndef PENDULA_ODE_PROBLEM_H
#define PENDULA_ODE_PROBLEM_H

#include "expr/graph.h"

/* The expressions may use no symbols but `time`, `state` and `held`. */
typedef struct {
    const Graph *graph;
    Expr time;
    const Expr *state;
    const Expr *rates;
    size_t size;
    const Expr *held; /* constant within a step, and changed without a rebuild */
    size_t held_count;
    const Expr *pivots; /* must stay positive */
    size_t pivot_count;
    const Expr *events; /* `taylor` expands these too, and keeps its steps within their reach */
    size_t event_count;
} Problem;

#endif
