/* Judges, over a window of steps, whether an adaptive method is getting anywhere. */
#ifndef PENDULA_ODE_STALL_H
#define PENDULA_ODE_STALL_H

#include "ode/failure.h"
#include "ode/scheme.h"

void stall_open_window(double *memory, double time);

/* Call it before each step. It opens a new window when one has gone well. */
bool stall_detect(Stepper *stepper, StepCause *cause);

#endif
