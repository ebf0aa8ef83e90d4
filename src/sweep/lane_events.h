/* Searches one step of one lane, on its dense output, for where the run ends, where it
 * crosses the section, and its statistics over part of the step. */
#ifndef PENDULA_SWEEP_LANE_EVENTS_H
#define PENDULA_SWEEP_LANE_EVENTS_H

#include "sweep/flow.h"
#include "sweep/queue.h"

/* Serves one thread. */
typedef struct LaneEvents LaneEvents;

typedef struct {
    double *before, *after; /* the flow's arguments at each end of the step */
    bool rising;            /* the section awaits a rise; updated */
    Tally tally;            /* up to the step's start; updated */
} LaneStep;

typedef enum { LANE_RUNNING, LANE_FINISHED, LANE_FAILED } LaneStatus;

LaneEvents *lane_events_create(const SweepSpec *spec, const Flow *flow, Error *error);
void lane_events_destroy(LaneEvents *events);

/* To be filled in before each search. */
LaneStep *lane_events_step(LaneEvents *events);

/* Adds to `result` the rows that the step holds. */
LaneStatus lane_events_search(LaneEvents *events, SweepResult *result, Error *error);

#endif
