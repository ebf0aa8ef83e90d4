/* What a user asks of a planner. */
#ifndef PENDULA_PLAN_REQUEST_H
#define PENDULA_PLAN_REQUEST_H

#include "control/request.h"

typedef struct {
    const ControlRequest *control; /* its inputs, limits, goal and departure count */
    const double *start;           /* NULL for the set-up's */
    const char *to;                /* NAME=VALUE,..., or NULL for the goal */
    const char *cost;              /* what is integrated; NULL for the squared actuators */
    double shortest, longest;      /* the duration */
    /* Unless 0, the model's own limits on its inputs hold too, shrunk to this share. */
    double share_of_limits;
    const Dataset *guess; /* an earlier plan, or NULL */
    bool is_hurried;      /* the first minima will do, and it soon gives up */
    size_t threads;       /* no result depends on it */

    /* Told the share that is done, on the caller's thread; false stops the work. May be NULL. */
    bool (*report)(void *context, double share);
    void *context;
} PlanRequest;

static inline bool plan_report(const PlanRequest *request, double share, Error *error)
{
    return !request->report || request->report(request->context, share) ||
           error_set(error, ERROR_FAILED, "planning was stopped");
}

#endif
