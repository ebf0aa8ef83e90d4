/* The motion in the base mode, where no contact or friction acts, as expressions. */
#ifndef PENDULA_SIM_BASE_MODE_H
#define PENDULA_SIM_BASE_MODE_H

#include "sim/system.h"

/* The change of the velocities from an impulse on each coordinate, in the base mode. NULL without
 * memory. */
const Expr *system_impulse_response(System *system, const Expr *impulse);

/* The base mode's accelerations in the model's own symbols, for a fork of its graph. The model
 * must have no constraints. NULL without memory. */
const Expr *base_accelerations(Graph *graph, const Model *model, Arena *arena);

#endif
