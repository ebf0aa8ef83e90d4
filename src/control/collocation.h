/* Hermite-Simpson collocation as a sparse nonlinear program. This is the only user of Ipopt. */
#ifndef PENDULA_CONTROL_COLLOCATION_H
#define PENDULA_CONTROL_COLLOCATION_H

#include "control/trajectory.h"

typedef enum {
    SOLVE_SEARCH, /* from a rough guess, to a rough answer, and soon given up */
    SOLVE_POLISH  /* from a solution on another mesh, to full precision */
} SolveEffort;

/* Moves a guess to a local minimum of the integral of the squared actuators, and says whether it
 * found one. It fails only without memory or without Ipopt. */
bool collocation_solve(Transfer *transfer, Trajectory *trajectory, SolveEffort effort, bool *solved,
                       Error *error);

#endif
