/* The two kernels that take a fixed step in every lane: one stage of the method, and the survey
 * that follows the stages. The survey keeps the statistics, and marks the lanes in which anything
 * else may have happened; only those are searched for events.
 *
 * Both take all the slots as their arguments. */
#ifndef PENDULA_SWEEP_LANE_KERNELS_H
#define PENDULA_SWEEP_LANE_KERNELS_H

#include "native/lanes.h"
#include "sweep/flow.h"

/* What passes from step to step. A run opens with a step of no length, which fills in the rest. */
enum {
    CARRIED_START, /* of the next step */
    CARRIED_END,
    CARRIED_COUNT, /* of the steps up to that end */
    CARRIED_TALLY  /* then three for each statistic, the watched rates, and what is integrated */
};
enum { TALLY_TOTAL, TALLY_VALUE, TALLY_SLOPE, TALLY_SIZE };

enum {
    SLOT_NODE,      /* of this stage */
    SLOT_NEXT_NODE, /* and of the next */
    SLOT_WEIGHT,
    SLOT_PIVOT,     /* the least, at the step's start */
    SLOT_STOP_TIME, /* the step that reaches this time must be searched */
    SLOT_SENSE,     /* 1 while the section awaits a rise, and -1 while it awaits a fall */
    SLOT_NO_EVENT,  /* the survey's verdict */
    SLOT_FIXED_COUNT
};

/* Where the other slots start. */
typedef struct {
    size_t before, after; /* what is carried, into the step and out of it */
    size_t carried_count, carried_rates, carried_state;
    size_t point, sum; /* where a stage evaluates, and the step's result so far */
    size_t parameters, count;
} Slots;

typedef struct {
    Slots slots;
    /* Gives the next point, the new sum, and the least pivot. */
    LaneKernel *stage;
    /* Gives what is carried on, up to the state, and SLOT_NO_EVENT. */
    LaneKernel *survey;
} StepKernels;

/* Free the kernels even if this fails. */
bool step_kernels_build(StepKernels *kernels, const SweepSpec *spec, const Flow *flow,
                        Error *error);
void step_kernels_free(StepKernels *kernels);

#endif
