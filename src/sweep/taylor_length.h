/* The length of each lane's step, by the rule of ode/taylor.c. A tiny entry is held to its own size
 * with no allowance for noise, so a step is never the bolder for being in a lane. */
#ifndef PENDULA_SWEEP_TAYLOR_LENGTH_H
#define PENDULA_SWEEP_TAYLOR_LENGTH_H

#include "sweep/taylor_kernels.h"

/* Reads the series in the first `count` lanes of the slots' rows, and writes their scales.
 * `lengths` comes with the longest steps that are wanted, and leaves with those to take. */
void taylor_choose_lengths(const Flow *flow, const TaylorSlots *slots, LaneRow *rows, size_t count,
                           LaneRow *lengths);

#endif
