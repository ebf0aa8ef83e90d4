/* The boundary value problem that a user asks a planner to solve. */
#ifndef PENDULA_PLAN_TRANSFER_H
#define PENDULA_PLAN_TRANSFER_H

#include "plan/request.h"
#include "plan/sparse_dynamics.h"
#include "sim/constraints.h"

typedef enum {
    END_FREE,
    END_FIXED,
    END_IMPLIED /* by the fixed entries and the constraints, so no exact method may ask it again */
} EndKind;

/* Typical sizes, which make the methods independent of the model's units. */
typedef struct {
    double swing_rate;   /* of the fastest oscillation or fall, in rad/s */
    double *decay_rates; /* of each entry of the state, in 1/s */
    double fastest_decay;
    double *entries;   /* of a point */
    double *functions; /* of a point; a rate's is that of its entry, at the swing rate */
} Scales;

typedef struct {
    const PlanRequest *request;
    const Description *description;
    Dynamics dynamics;
    Evaluator evaluator;      /* for the caller's thread */
    Constraints *constraints; /* NULL if the model has none */
    double duration;          /* in the planner's time; see sparse_dynamics.h */
    double *start, *end;      /* the end is the start where it is free */
    EndKind *end_kinds;
    double *low, *high; /* for a point, and then for the limited outputs */
    const char **names; /* of the same */
    Scales scales;      /* see scales.h */
} Transfer;

/* The request and the set-up must outlive it. Free it even if this fails. */
bool transfer_read(Arena *arena, const PlanRequest *request, const Setup *setup, Transfer *transfer,
                   Error *error);
void transfer_free(Transfer *transfer);

size_t transfer_angle_count(const Transfer *transfer);

/* Whether one of the dynamics' functions depends only on what is given at the start, or the end. */
bool transfer_settles(const Transfer *transfer, size_t function, bool at_end);

#endif
