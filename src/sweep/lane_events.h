/* A close look at one step of one lane, on the step's polynomial: where the run ends, where it
 * crosses the section, and its statistics over part of the step. */
#ifndef PENDULA_SWEEP_LANE_EVENTS_H
#define PENDULA_SWEEP_LANE_EVENTS_H

#include "sweep/flow.h"
#include "sweep/queue.h"

/* Serves one thread. */
typedef struct Closeup Closeup;

typedef struct {
    double *before, *after; /* the flow's arguments at each end of the step */
    bool rising;            /* the section awaits a rise; updated */
    Tally tally;            /* up to the step's start; updated */
} LaneStep;

typedef enum { CLOSEUP_GO_ON, CLOSEUP_FINISHED, CLOSEUP_FAILED } CloseupVerdict;

Closeup *closeup_create(const SweepSpec *spec, const Flow *flow, Error *error);
void closeup_destroy(Closeup *closeup);

/* To be filled in before each look. */
LaneStep *closeup_step(Closeup *closeup);

/* Adds to `result` the rows that the step holds. */
CloseupVerdict closeup_look(Closeup *closeup, SweepResult *result, Error *error);

#endif
