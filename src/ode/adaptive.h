/* The control of step size that adaptive methods share: rejection, jumps, and knowing when to give
 * up. */
#ifndef PENDULA_ODE_ADAPTIVE_H
#define PENDULA_ODE_ADAPTIVE_H

#include "ode/failure.h"
#include "ode/scheme.h"

bool adaptive_prepare(Stepper *stepper, const Problem *problem, Error *error);

/* Sets `end` by one accepted step from `start`, which does not pass `limit`. */
bool adaptive_step(Stepper *stepper, double limit, StepFailure *failure);

#endif
