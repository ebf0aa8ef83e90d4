/* The three kernels that take a step of Taylor's method in every lane. Between the second and the
 * third, taylor_length.h chooses where each lane's step ends. */
#ifndef PENDULA_SWEEP_TAYLOR_KERNELS_H
#define PENDULA_SWEEP_TAYLOR_KERNELS_H

#include "native/lanes.h"
#include "sweep/flow.h"

/* The verdicts on a step, each 0 or 1. */
enum {
    VERDICT_REGULAR,      /* all is finite, and no pivot is near a pole */
    VERDICT_ACCURATE,     /* no entry has an excess */
    VERDICT_NO_EVENT,     /* of --until or --section */
    VERDICT_NO_STATISTIC, /* can change */
    VERDICT_COUNT
};

/* Where each part of a lane's numbers starts. They open with the flow's arguments. */
typedef struct {
    size_t sense;  /* 1 while the section awaits a rise, and -1 while it awaits a fall */
    size_t totals; /* of the statistics */
    size_t carry;  /* what rounding has kept out of the state */
    size_t largest_pivots;
    size_t kept_count; /* those so far pass from step to step */

    size_t after;  /* the state at the step's end */
    size_t excess; /* of each entry's defect over what the tolerance allows */
    size_t verdicts;
    size_t end, scales; /* the step's end, and the size that each entry's error is held against */
    size_t pivots, seeds;
    size_t terms; /* the state's coefficients from order 1 on, an order at a time */
    size_t count;
} TaylorSlots;

typedef struct {
    TaylorSlots slots;
    /* Takes all the slots, and gives those from the pivots to the terms of order 1. */
    LaneKernel *start;
    LaneKernel *series;
    /* Takes all the slots, and gives those from the carry to the verdicts. */
    LaneKernel *advance;
} TaylorKernels;

/* Free the kernels even if this fails. */
bool taylor_kernels_build(TaylorKernels *kernels, const SweepSpec *spec, const Flow *flow,
                          Error *error);
void taylor_kernels_free(TaylorKernels *kernels);

#endif
