/* Searches one step of one lane, on its dense output, for where the run ends, where it
 * crosses the section, and its statistics over part of the step. */
#ifndef PENDULA_SWEEP_LANE_EVENTS_H
#define PENDULA_SWEEP_LANE_EVENTS_H

#include "event/search.h"
#include "sweep/flow.h"
#include "sweep/queue.h"

/* Serves one thread. */
typedef struct {
    /* To be filled in before each search. */
    double *before, *after; /* the flow's arguments at each end of the step */
    bool rising;            /* the section awaits a rise; updated */
    Tally tally;            /* up to the step's start; updated */

    const SweepSpec *spec;
    const Flow *flow;
    Kernel *rates, *columns, *until;
    EventFunctions *margin, *section;
    EqualitySolver *equalities; /* NULL without constraints */
    EventStep step;
    double *first_rates, *last_rates, *coefficients, *point, *row, *later_row;
} LaneEvents;

typedef enum { LANE_RUNNING, LANE_FINISHED, LANE_FAILED } LaneStatus;

/* Free it even if this fails. */
bool lane_events_build(LaneEvents *events, const SweepSpec *spec, const Flow *flow, Arena *arena,
                       Error *error);
void lane_events_free(LaneEvents *events);

/* Adds to `result` the rows that a fixed step holds. */
LaneStatus lane_events_search(LaneEvents *events, SweepResult *result, Error *error);
/* The same for a step of Taylor's method, whose `coefficients` are filled in too. One that
 * `is_clear` is known to hold no event. A run that finishes leaves its last point in `after`. */
LaneStatus lane_events_search_series(LaneEvents *events, bool is_clear, SweepResult *result,
                                     Error *error);

#endif
