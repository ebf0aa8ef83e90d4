/* Choosing the numbers of a controller's Kalman filter. */
#ifndef PENDULA_CONTROL_FILTER_DESIGN_H
#define PENDULA_CONTROL_FILTER_DESIGN_H

#include "control/request.h"
#include "sim/controller_data.h"

/* Gives a filter to a controller that is otherwise complete, judged at its goal. It refuses
 * constraints, and a motion that the sensors cannot observe. The estimate starts from `guess`. */
bool filter_design(const ControlRequest *request, const Setup *believed, const double *guess,
                   Controller *controller, Error *error);

#endif
