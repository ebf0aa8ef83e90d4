/* A sweep's points many at a time, in SIMD lanes. A lane takes a new point as soon as its run ends,
 * so each lane keeps its own time. */
#ifndef PENDULA_SWEEP_LANE_RUNNER_H
#define PENDULA_SWEEP_LANE_RUNNER_H

#include "sweep/lane_kernels.h"
#include "sweep/queue.h"

/* Serves one thread. */
typedef struct Lanes Lanes;

Lanes *lanes_create(const SweepSpec *spec, const Flow *flow, const StepKernels *kernels,
                    Error *error);
void lanes_destroy(Lanes *lanes);

/* Runs points until the queue has no more. `setup` is this thread's own copy. */
void lanes_work(Lanes *lanes, Setup *setup, SweepQueue *queue);

#endif
