/* Watches the pivots of the mass matrix from step to step, for the poles of the coordinates. */
#ifndef PENDULA_ODE_PIVOTS_H
#define PENDULA_ODE_PIVOTS_H

#include "ode/scheme.h"

/* Call it after each adaptive step. */
void pivots_follow(Stepper *stepper);

/* Whether a pivot at the step's start has fallen so far that it best explains a failure. */
bool pivots_blame(const Stepper *stepper, size_t *pivot);

#endif
