/* Steppers for equations written as text, in the state x, y, z and the held value u. */
#ifndef PENDULA_TESTS_ODE_RIG_H
#define PENDULA_TESTS_ODE_RIG_H

#include "ode/stepper.h"
#include "support/test.h"

enum { RIG_SIZE = 3 };

/* A rate that is left out is 0. The run starts at t = 0 with u = 0. */
typedef struct {
    const char *rates[RIG_SIZE];
    double start[RIG_SIZE];
    const char *pivot;
} Equations;

typedef struct {
    bool failed;
    StepFailure failure;
    double time; /* where it failed */
    double state[RIG_SIZE];
    StepperCounts counts;
} Result;

Stepper *rig_create(const Equations *equations, StepperOptions options);
void rig_step(Stepper *stepper, double limit);

/* Steps past `time` and reads the state there. */
Result rig_try(const Equations *equations, StepperOptions options, double time);
/* The same, but the test fails if the run does. */
Result rig_run(const Equations *equations, StepperOptions options, double time);

#endif
