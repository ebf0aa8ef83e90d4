/* Designing a controller for a set-up. */
#ifndef PENDULA_CONTROL_DESIGN_H
#define PENDULA_CONTROL_DESIGN_H

#include "control/request.h"
#include "sim/controller.h"

/* Whether there is anything to do at ticks. With CONTROL_OFF, a controller only reads sensors. */
bool control_is_needed(const ControlRequest *request, const Setup *setup);

/* It has an observer if the model has an estimate. Release the result. Threads may share a request.
 * The error is one line, and names what the model lacks: a goal, an input or a pump law.
 *
 * A plan's first row is at the request's departure, so designing again does not start it over. */
const Controller *control_design(const ControlRequest *asked, const Setup *setup, Error *error);

#endif
