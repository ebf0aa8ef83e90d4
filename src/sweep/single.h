/* A sweep's points one at a time, each as a full simulation. This serves every model and method. */
#ifndef PENDULA_SWEEP_SINGLE_H
#define PENDULA_SWEEP_SINGLE_H

#include "sim/sim.h"
#include "sweep/queue.h"

/* Whether a run can begin from `setup`, with the spec's controller and conditions. */
bool single_can_start(const SweepSpec *spec, const Setup *setup, Error *error);

/* Runs one point, and finishes its result. `sim` starts as NULL, and is kept for the next point. */
void single_run(const SweepSpec *spec, Setup *setup, SweepQueue *queue, SweepResult *result,
                Sim **sim);

/* Runs points until the queue has no more. `setup` is this thread's own copy. */
void single_work(const SweepSpec *spec, Setup *setup, SweepQueue *queue);

#endif
