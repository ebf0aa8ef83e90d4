/* A set-up as a linear system about the goal of a request. */
#ifndef PENDULA_CONTROL_LINEARIZATION_H
#define PENDULA_CONTROL_LINEARIZATION_H

#include "control/operating_point.h"

typedef struct {
    Arena arena;
    Setup *setup;
    const Description *description;
    ControlRequest request;
    Plant plant;
    Choices choices;
    OperatingPoint point;
} Linearization;

/* Fill in `setup` and `request` first; it owns both. A controller may hold any goal with a steady
 * effort, within its limits. Free the linearization even if this fails. */
bool linearization_find(Linearization *result, bool for_controller, Error *error);
/* Before that, makes the goal the equilibrium nearest to a list of NAME=VALUE. */
bool linearization_aim_near(Linearization *result, const char *list, bool *was_cut_short,
                            Error *error);
void linearization_free(Linearization *linearization);

/* Of the linear system's own state, which the constraints may have made shorter. */
const char *linearization_state_name(const Linearization *linearization, size_t index);
const char *linearization_actuator_name(const Linearization *linearization, size_t index);

#endif
