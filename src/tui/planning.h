/* The mode that plans from the present state to the goal, follows that, and plans again after any
 * change. Simulated time waits while it thinks. A zeroed Planning is off. */
#ifndef PENDULA_TUI_PLANNING_H
#define PENDULA_TUI_PLANNING_H

#include "draw/scene.h"
#include "tui/job.h"

typedef enum {
    PLANNING_OFF,
    PLANNING_DUE, /* as soon as the mechanism is let go, and no other job runs */
    PLANNING_THINKS,
    PLANNING_FOLLOWS
} PlanningState;

enum { PLANNING_GHOSTS = 2 };

typedef struct {
    PlanningState state;
    bool is_stale, was_rewound; /* the simulation has been changed under the plan */
    double *ghost_rows;
    size_t capacity; /* of those, in numbers */
} Planning;

/* Whether this build and this model have what the mode needs. */
bool planning_is_possible(const App *app, Error *error);
void planning_start(App *app);
/* It turns any controller off too. */
void planning_turn_off(App *app);

/* Starts the work that is due. Call it once the job has been looked after. */
void planning_tend(App *app);

static inline bool planning_holds_time(const Planning *planning)
{
    return planning->state != PLANNING_OFF &&
           (planning->state != PLANNING_FOLLOWS || planning->is_stale);
}

/* The plan, some way ahead of the present. Returns how many it wrote; they last until the next
 * call. */
size_t planning_ghosts(App *app, Ghost ghosts[PLANNING_GHOSTS]);

#endif
