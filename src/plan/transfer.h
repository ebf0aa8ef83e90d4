/* The boundary value problem that a user asks a planner to solve. */
#ifndef PENDULA_PLAN_TRANSFER_H
#define PENDULA_PLAN_TRANSFER_H

#include "control/request.h"
#include "plan/sparse_dynamics.h"

typedef struct {
    Dynamics dynamics;
    const Description *description;
    double duration;
    const double *start;
    double *end; /* the start, where it is free */
    bool *end_is_fixed;
    double *low, *high; /* for a point */

    /* Rough scales, from the Jacobian at the two ends. */
    double swing_rate;   /* of the fastest oscillation or fall, in rad/s */
    double *decay_rates; /* of each entry of the state, in 1/s */
    double fastest_decay;
    double strength; /* the largest acceleration that a unit of an actuator gives */
    double usual_cost;
    bool *can_swing; /* for each coordinate, whether a force depends on it */
} Transfer;

/* `to` is NAME=VALUE,..., or NULL for the model's goal. The request gives the inputs and the
 * limits. The set-up must outlive the transfer, whose equations are to be freed even if this fails.
 */
bool transfer_read(Arena *arena, const ControlRequest *request, const char *to, double duration,
                   const Setup *setup, Transfer *transfer, Error *error);

/* Whether a coordinate can swing, and has a way to go. */
bool transfer_swings(const Transfer *transfer, size_t coordinate);

#endif
