/* The cheapest trajectory: a search among local minima, and refinement of the best. */
#ifndef PENDULA_PLAN_PLAN_H
#define PENDULA_PLAN_PLAN_H

#include "control/reference.h"
#include "plan/collocation.h"

/* It points into itself, so it must not be moved. */
typedef struct {
    Arena arena;
    Transfer transfer;
    Trajectory trajectory;
    double duration; /* in seconds */
    SolveReport solves;
    Mismatch mismatch; /* the whole one agrees unless the motion is too unstable for that */
    size_t guesses_tried, guesses_solved;
    bool left_guess; /* the request's guess led nowhere, so it searched after all */

    /* How far the rows have come. */
    double time, work, cost;
    double *point;
} Plan;

/* The request and the set-up must outlive the plan. Free it even if this fails. */
bool plan_find(Plan *plan, const PlanRequest *request, const Setup *setup, Error *error);
void plan_free(Plan *plan);

/* The model's columns at some seconds after the departure, which must not fall from call to call
 * nor pass the end. The cost so far is then in the plan. */
bool plan_read_row(Plan *plan, double time, double *row, Error *error);

#endif
