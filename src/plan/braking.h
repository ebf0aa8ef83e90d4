/* Slowing down a mechanism that has more energy than its end.
 *
 * Weak actuators cannot keep it from making many turns, and nobody knows how many, so no plan could
 * be given an end. But they can always work against its motion. */
#ifndef PENDULA_PLAN_BRAKING_H
#define PENDULA_PLAN_BRAKING_H

#include "plan/transfer.h"

/* Writes the model's columns every `step` from the transfer's start, until the energy is that of
 * the end or there are `*count` rows, and sets that to how many there are. There are none where it
 * is not needed, or might break a constraint or a limit. The scales must be measured. */
bool braking_simulate(Arena *arena, Transfer *transfer, const Model *model, double step,
                      double *rows, size_t *count, Error *error);

#endif
