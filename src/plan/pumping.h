/* A first guess at a transfer that already obeys the equations: a simulation backward from the end,
 * in which the actuators take energy away. Run forward, that pumps it in. */
#ifndef PENDULA_PLAN_PUMPING_H
#define PENDULA_PLAN_PUMPING_H

#include "plan/trajectory.h"

/* Takes the most promising of many simulations, which are others for each `index`. `found` is false
 * if none came near the start. */
bool pumping_guess(Transfer *transfer, size_t index, Trajectory *trajectory, bool *found,
                   Error *error);

#endif
