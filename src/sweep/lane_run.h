/* What a run in an adaptive lane does between its steps, as sim/ does for a run of its own: it
 * keeps to the constraints, sets the held inputs, and watches for drift and stalls.
 *
 * A point is the flow's arguments. A function that returns false asks for the run to leave the
 * lanes. It is then made again on its own, which also finds the words for what was wrong. */
#ifndef PENDULA_SWEEP_LANE_RUN_H
#define PENDULA_SWEEP_LANE_RUN_H

#include "sim/control_loop.h"
#include "sim/monitor.h"
#include "sweep/flow.h"

/* What one thread's runs share. */
typedef struct {
    const SweepSpec *spec;
    const Flow *flow;
    EqualitySolver *equalities; /* borrowed; NULL without constraints */
    EventFunctions *energy;
    Kernel *sensed; /* NULL unless a controller has readings */
    bool *given;

} LaneBench;

typedef struct {
    SweepResult *result;
    Control control;
    double next_knot, next_change; /* of the signal, and of any held input */
    Monitor monitor;
    double window_start; /* progress is judged over a window of steps */
    size_t window_steps;
} LaneRun;

/* Free it even if this fails. */
bool lane_bench_build(LaneBench *bench, const SweepSpec *spec, const Flow *flow,
                      EqualitySolver *equalities, Arena *arena, Error *error);
void lane_bench_free(LaneBench *bench);

/* Gives the first point. Stop the run even if this fails, which may leave `error` as it was. */
bool lane_run_start(LaneRun *run, const LaneBench *bench, SweepResult *result, const Setup *setup,
                    double *point, Error *error);
void lane_run_stop(LaneRun *run);

/* Counts a step that ended at `time`. Returns whether lane_run_attend is due. */
bool lane_run_count_step(LaneRun *run, const LaneBench *bench, double time, double work);
bool lane_run_attend(LaneRun *run, const LaneBench *bench, double *point);

/* Whether the run has come to its last point with nothing to warn of. */
bool lane_run_ends_well(LaneRun *run, const LaneBench *bench, double *point);

#endif
