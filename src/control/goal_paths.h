/* The entries of --goal that depend on t. A controller is designed at their values at t = 0. */
#ifndef PENDULA_CONTROL_GOAL_PATHS_H
#define PENDULA_CONTROL_GOAL_PATHS_H

#include "control/choices.h"
#include "control/plant.h"
#include "sim/controller_data.h"

typedef struct {
    const char *at_start; /* the list, with numbers in the place of paths; NULL if there is none */
    const char **paths;   /* for each entry of the state, or NULL if none has one */
    bool *is_named;       /* by the list */
} GoalPaths;

/* `list` may be NULL. */
bool goal_paths_read(Arena *arena, const char *list, const Setup *setup, GoalPaths *goal,
                     Error *error);

/* Gives a controller the paths, and chooses what it solves for to keep to them. It refuses an entry
 * that nothing can hold anywhere else. The plant must be evaluated at the goal. */
bool goal_paths_store(Arena *arena, const GoalPaths *goal, const Plant *plant,
                      const Choices *choices, Controller *controller, Error *error);

#endif
