/* What the simulation needs to know of a user's own controller: its rate, actuators and limits. */
#ifndef PENDULA_CONTROL_OUTSIDE_H
#define PENDULA_CONTROL_OUTSIDE_H

#include "control/request.h"
#include "sim/controller.h"

const Controller *control_describe_outside(const ControlRequest *request, const Setup *setup,
                                           Error *error);

#endif
