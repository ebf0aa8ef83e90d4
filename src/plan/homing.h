/* A controller that takes a running model to its goal: a plan from where it is, and the feedback to
 * follow that. */
#ifndef PENDULA_PLAN_HOMING_H
#define PENDULA_PLAN_HOMING_H

#include "plan/request.h"
#include "sim/controller.h"

/* Of the request it takes the control, the start, the threads and the report. It chooses the
 * duration itself, turns each angle the short way, and keeps within the model's limits. If the
 * first duration fails and there is energy to spare, it brakes before it plans again. Release the
 * result. */
const Controller *homing_design(const PlanRequest *request, const Setup *setup, Error *error);

#endif
