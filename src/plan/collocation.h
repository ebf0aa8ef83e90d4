/* Solves a transcription to full precision. This is the only user of Ipopt, which serves one thread
 * of a process at a time. */
#ifndef PENDULA_PLAN_COLLOCATION_H
#define PENDULA_PLAN_COLLOCATION_H

#include "plan/trajectory.h"

typedef enum {
    SOLVE_ROUGHLY, /* from anywhere, to a rough answer */
    SOLVE_POLISH   /* from a solution on another mesh, to full precision */
} SolveEffort;

typedef enum {
    SOLVE_FAILED,
    SOLVE_INFEASIBLE, /* it reached a local minimum of the violation, and that is not 0 */
    SOLVE_SOLVED
} SolveResult;

typedef struct {
    SolveResult result;
    size_t work; /* iterations times segments, added to by each solve */
} SolveReport;

/* The error names the package that is missing. */
bool collocation_is_available(Error *error);

/* Moves a guess towards a local minimum of the cost. It fails only without memory, or if it is
 * stopped; it reports `share` meanwhile. */
bool collocation_solve(Transfer *transfer, Trajectory *trajectory, SolveEffort effort, double share,
                       SolveReport *report, Error *error);

#endif
