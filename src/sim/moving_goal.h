/* A goal with entries that are expressions in t. At each tick the efforts and the open entries are
 * solved for, so that the believed plant would have the goal's own rates. */
#ifndef PENDULA_SIM_MOVING_GOAL_H
#define PENDULA_SIM_MOVING_GOAL_H

#include "sim/controller_data.h"

typedef struct MovingGoal MovingGoal;

/* Parses an expression in t and the parameters into a fork of the model's graph. */
bool moving_goal_parse(const Description *description, Graph *graph, const char *text, Expr *path,
                       Error *error);

/* The controller must have paths, and outlive the result. */
MovingGoal *moving_goal_create(const Controller *controller, const Setup *believed, Error *error);
void moving_goal_destroy(MovingGoal *goal);

/* Gives the goal and then the steady efforts at a tick. `travelled` has a number for each entry of
 * the state, which is kept from tick to tick. */
bool moving_goal_find(MovingGoal *goal, double time, double *travelled, double *aim, Error *error);

#endif
