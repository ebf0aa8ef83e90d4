/* One try at a step from a stepper's `start` to its `end`, by any method, and its dense output. */
#ifndef PENDULA_ODE_TRIAL_H
#define PENDULA_ODE_TRIAL_H

#include "ode/failure.h"
#include "ode/scheme.h"

/* Each is false if `end` is no sound point. `trial_step` sets it, and evaluates it. */
bool trial_step(Stepper *stepper, double time, StepFailure *failure);
bool trial_evaluate_end(Stepper *stepper, StepFailure *failure);
bool trial_check_end(const Stepper *stepper, StepFailure *failure);

EventStep trial_dense_output(Stepper *stepper);

/* A scheme's `expand`, for the cubic that has the states and the rates of both ends. */
void trial_expand_hermite(Stepper *stepper, double h);

#endif
