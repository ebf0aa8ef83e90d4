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
    double *ghost_rows;
    size_t capacity; /* of those, in numbers */
} Planning;

/* Whether this build and this model have what the mode needs. */
bool planning_is_possible(const App *app, Error *error);
void planning_start(App *app);
/* It leaves the controller as it is. */
void planning_stop(App *app);

/* The simulation has been changed, so the plan no longer fits. */
void planning_note_change(App *app);
/* Starts the work that is due. Call it once the job has been looked after. */
void planning_tend(App *app);
bool planning_holds_time(const App *app);

/* The plan, some way ahead of the present. Returns how many it wrote; they last until the next
 * call. */
size_t planning_ghosts(App *app, Ghost ghosts[PLANNING_GHOSTS]);

#endif
