/* Hermite-Simpson collocation as a sparse nonlinear program. This is the only user of Ipopt. */
#ifndef PENDULA_PLAN_COLLOCATION_H
#define PENDULA_PLAN_COLLOCATION_H

#include "plan/trajectory.h"

typedef enum {
    SOLVE_SEARCH, /* from a rough guess, to a rough answer, and soon given up */
    SOLVE_INSIST, /* the same, but only given up where it can come no nearer */
    SOLVE_POLISH  /* from a solution on another mesh, to full precision */
} SolveEffort;

typedef struct {
    bool solved;
    double defect; /* the sum of what the equations are off by; infinite if it is unknown */
    size_t work;   /* iterations times segments: a measure of time that is the same in every run */
} SolveResult;

/* Moves a guess towards a local minimum of the integral of the squared actuators. It fails only
 * without memory or without Ipopt. */
bool collocation_solve(Transfer *transfer, Trajectory *trajectory, SolveEffort effort,
                       SolveResult *result, Error *error);

#endif
