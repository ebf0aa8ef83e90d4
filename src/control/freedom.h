/* A goal on a plant's constraints, and the small motions that they allow about it. */
#ifndef PENDULA_CONTROL_FREEDOM_H
#define PENDULA_CONTROL_FREEDOM_H

#include "control/plant.h"

/* Moves a state onto the constraints, by the entries that are not named if that can be done. Those
 * of the coordinates set out from their start values, which say how a linkage is built. */
bool freedom_assemble(const Setup *setup, const bool *is_named, double *state, Error *error);

/* In some of the model's own coordinates. The plant must be evaluated at `state`, without noise. */
bool freedom_find(Arena *arena, const Plant *plant, const double *state, Subspace *allowed,
                  Error *error);

#endif
