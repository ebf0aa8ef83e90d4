/* A sweep's points many at a time by Taylor's method, in SIMD lanes that each have their own time
 * and step. A lane takes a new point as soon as its run ends.
 *
 * Lanes take only steps that need no second try. A point that meets anything else, or that might
 * fail or deserve a warning, leaves them and is run from its start by single.h. */
#ifndef PENDULA_SWEEP_TAYLOR_RUNNER_H
#define PENDULA_SWEEP_TAYLOR_RUNNER_H

#include "sweep/queue.h"
#include "sweep/taylor_kernels.h"

/* Serves one thread. */
typedef struct TaylorLanes TaylorLanes;

/* It uses `width` lanes, up to LANE_COUNT. */
TaylorLanes *taylor_lanes_create(const SweepSpec *spec, const Flow *flow,
                                 const TaylorKernels *kernels, size_t width, Error *error);
void taylor_lanes_destroy(TaylorLanes *lanes);

/* Runs points until the queue has no more. `setup` is this thread's own copy. */
void taylor_lanes_work(TaylorLanes *lanes, Setup *setup, SweepQueue *queue);

#endif
