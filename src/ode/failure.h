/* Why a step could not be taken. */
#ifndef PENDULA_ODE_FAILURE_H
#define PENDULA_ODE_FAILURE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef enum {
    STEP_NOT_FINITE,  /* entry `index` of the state, or its rate, is infinite or undefined */
    STEP_SINGULAR,    /* pivot `index` is not positive, or has all but vanished */
    STEP_UNDERFLOW,   /* the step fell below the resolution of time; `index` changes fastest */
    STEP_STALLED,     /* the steps stay too short to get anywhere */
    STEP_CHATTER,     /* a jump in the rates switches back and forth without end */
    STEP_NO_SOLUTION, /* Newton's method did not converge in an implicit step */
} StepCause;

typedef struct {
    StepCause cause;
    size_t index;
} StepFailure;

/* The first time that the motion passed close to where the mass matrix is singular. */
typedef struct {
    bool is_seen;
    double time;
    size_t pivot;
    double share; /* of the largest that the pivot has been */
} PolePassage;

static inline bool step_fail(StepFailure *failure, StepCause cause, size_t index)
{
    *failure = (StepFailure){cause, index};
    return false;
}

/* Says why, without the time. `name` is that of the state entry or pivot at `index`, or NULL. */
void step_failure_describe(const StepFailure *failure, const char *name, Error *error);

#endif
