/* Explicit Runge-Kutta methods with a fixed step. Their steps are so cheap that passing values from
 * stage to stage would count, so a whole step is one kernel, from one StepPoint to the next. */
#ifndef PENDULA_ODE_EXPLICIT_H
#define PENDULA_ODE_EXPLICIT_H

#include "ode/scheme.h"

enum { EXPLICIT_MAX_STAGES = 4 };

/* Each stage follows the slope of the one before, for its node's share of the step. */
struct Tableau {
    size_t stage_count;
    double nodes[EXPLICIT_MAX_STAGES];
    double weights[EXPLICIT_MAX_STAGES]; /* in proportion; the first is 1 */
};

/* Its arguments start at the start's `target`, and its results at the end's `time`. */
Kernel *explicit_build_step(Stepper *stepper, Graph *graph, const Problem *problem, Error *error);

#endif
