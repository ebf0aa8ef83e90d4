/* A system as numbers: kernels on one point, for the tools that evaluate equations themselves. */
#ifndef PENDULA_SIM_EQUATIONS_H
#define PENDULA_SIM_EQUATIONS_H

#include "sim/system.h"

typedef struct OwnedKernel OwnedKernel;

typedef struct {
    Arena arena; /* callers may use it too */
    System *system;
    double *point; /* see PointLayout. It starts as zeros, and keeps what is put in it */
    double *slope, *slope_sum;
    OwnedKernel *kernels;
} Equations;

/* Free them even if this fails. */
bool equations_build(Equations *equations, const Setup *setup, const SystemOptions *options,
                     Error *error);
void equations_free(Equations *equations);

/* A kernel of expressions in the system's terms. The equations own it. */
Kernel *equations_kernel(Equations *equations, const Expr *results, size_t count, Error *error);

/* Puts these in the point, and runs the kernel on it. NULL `inputs` are zeros. */
void equations_run(Equations *equations, Kernel *kernel, double time, const double *state,
                   const double *inputs, double *results);

/* Advances a state by the classical Runge-Kutta step, with `rates` a kernel of the system's rates.
 * The inputs are those at the step's start, its middle and its end. */
void equations_step(Equations *equations, Kernel *rates, double time, double step,
                    const double *const inputs[3], double *state);

#endif
