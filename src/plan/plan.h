/* The least-effort trajectory: a search among local minima, and refinement of the best. */
#ifndef PENDULA_PLAN_PLAN_H
#define PENDULA_PLAN_PLAN_H

#include "control/reference.h"
#include "plan/trajectory.h"

typedef struct {
    Arena arena;
    Transfer transfer;
    Trajectory trajectory;
    Mismatch mismatch; /* the whole one agrees unless the motion is too unstable for that */
    size_t guesses_tried, guesses_solved;

    /* How far the rows have come. */
    double time, work, cost;
    double *point;
} Plan;

/* The arguments are those of transfer_read. Free the plan even if this fails. */
bool plan_find(Plan *plan, const ControlRequest *request, const char *to, double duration,
               const Setup *setup, Error *error);
void plan_free(Plan *plan);

/* The model's columns at a time, which must not fall from call to call nor pass the end. The cost
 * so far is then in the plan. */
void plan_read_row(Plan *plan, double time, double *row);

#endif
