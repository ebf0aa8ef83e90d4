/* First guesses at a transfer. Its local minima differ mostly in how the mechanism swings on its
 * way, so the guesses do too. They are the same in every run. */
#ifndef PENDULA_CONTROL_GUESS_H
#define PENDULA_CONTROL_GUESS_H

#include "control/trajectory.h"

/* False if nothing that can swing has a way to go, so that one guess is as good as many. */
bool guesses_differ(const Transfer *transfer);

/* Number `index` of `count`. The first is a straight line, and in the rest the coordinates that can
 * swing do, ever more often and with a growing amplitude. */
void guess_swinging(const Transfer *transfer, size_t index, size_t count, Trajectory *trajectory);

/* The most promising of many simulations backward from the end, in which the actuators take energy
 * away: run forward, that pumps it in. Each `index` draws on other simulations. `found` is false if
 * none came near the start. */
bool guess_pumping(Transfer *transfer, size_t index, Trajectory *trajectory, bool *found,
                   Error *error);

#endif
