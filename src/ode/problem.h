/* A system of first-order equations, y' = f(t, y, held), as expressions. */
#ifndef PENDULA_ODE_PROBLEM_H
#define PENDULA_ODE_PROBLEM_H

#include "base/arena.h"
#include "kernel/kernel.h"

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
    KernelAmendment amendment; /* of the rates; only dop853 may be given one */
    /* For dop853, where most steps are cut short: its first after stepper_forget is a cheap one. */
    bool starts_short;
} Problem;

/* The rates, with the time, the state and the held symbols as arguments. Check `arena`. */
KernelSpec problem_spec(const Problem *problem, Arena *arena);
size_t problem_argument_count(const Problem *problem);

#endif
