#include "tui/control_modes.h"

#include "tui/live.h"
#include "tui/steering.h"

void control_modes_toggle_planning(App *app)
{
    Error error;
    if (app->planning.state != PLANNING_OFF)
        planning_turn_off(app);
    else if (planning_is_possible(app, &error))
        planning_start(app);
    else
        app_complain(app, &error);
}

/* A plan from a file is timed from t = 0, so following it starts the run again. */
static void go_beyond_swingup(App *app, ControlMode mode)
{
    Error error;
    if (steering_request(app, mode).plan.path) {
        live_restart(app);
        steering_redesign(app, CONTROL_FOLLOW);
    } else if (planning_is_possible(app, &error)) {
        planning_start(app);
    } else if (mode == CONTROL_BALANCE) {
        steering_redesign(app, CONTROL_SWINGUP); /* which says why there is none */
    } else {
        planning_turn_off(app);
    }
}

void control_modes_next(App *app)
{
    const ControlMode mode = steering_mode(app);
    Error error;
    if (app->planning.state != PLANNING_OFF || mode == CONTROL_FOLLOW || mode == CONTROL_OUTSIDE)
        planning_turn_off(app);
    else if (mode == CONTROL_OFF)
        steering_redesign(app,
                          steering_request(app, mode).command ? CONTROL_OUTSIDE : CONTROL_BALANCE);
    else if (mode == CONTROL_SWINGUP || !steering_engage(app, CONTROL_SWINGUP, &error))
        go_beyond_swingup(app, mode);
}
