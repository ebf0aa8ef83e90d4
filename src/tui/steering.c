#include "tui/steering.h"

#include "control/design.h"
#include "sim/controller_data.h"
#include "tui/live.h"

ControlMode steering_mode(const App *app)
{
    static const ControlMode modes[] = {[LAW_BALANCE] = CONTROL_BALANCE,
                                        [LAW_SWINGUP] = CONTROL_SWINGUP,
                                        [LAW_FOLLOW] = CONTROL_FOLLOW};
    const Controller *controller = app->feed->status(app).controller;
    return controller ? modes[controller->shape.law] : CONTROL_OFF;
}

ControlRequest steering_request(const App *app, ControlMode mode)
{
    ControlRequest request = app->launch->control;
    const Controller *running = app->feed->status(app).controller;
    if (app->models.current != app->models.first)
        request = (ControlRequest){.rate = request.rate, .delay = request.delay};
    /* A controller from a recording had no command line. */
    if (running && app->launch->trace)
        request = (ControlRequest){.rate = running->rate, .delay = running->delay};
    request.mode = mode;
    return request;
}

bool steering_engage(App *app, ControlMode mode, Error *error)
{
    Command command = {.kind = COMMAND_CONTROL};
    if (mode != CONTROL_OFF) {
        ControlRequest request = steering_request(app, mode);
        command.controller = control_design(&request, app_setup(app), error);
        if (!command.controller)
            return false;
    }
    bool is_engaged = live_try(app, &command, error);
    controller_release(command.controller);
    return is_engaged;
}

void steering_redesign(App *app, ControlMode mode)
{
    Error error, ignored;
    bool lacks_plan = mode == CONTROL_FOLLOW && !steering_request(app, mode).plan.path;
    if (mode == CONTROL_OFF || lacks_plan || steering_engage(app, mode, &error))
        return;
    if (app->feed->status(app).controller && steering_engage(app, CONTROL_OFF, &ignored))
        error_format_prefix(&error, "controller off: ");
    app_complain(app, &error);
}

/* A plan is timed from t = 0, so following it starts the run again. */
void steering_next_mode(App *app)
{
    ControlMode mode = steering_mode(app);
    bool has_plan = steering_request(app, mode).plan.path != NULL;
    if (mode == CONTROL_FOLLOW || (mode == CONTROL_SWINGUP && !has_plan)) {
        if (live_apply(app, &(Command){.kind = COMMAND_CONTROL}))
            app_note(app, "controller off");
    } else if (mode == CONTROL_OFF) {
        steering_redesign(app, CONTROL_BALANCE);
    } else {
        Error error;
        if (mode == CONTROL_BALANCE && steering_engage(app, CONTROL_SWINGUP, &error))
            return;
        if (has_plan)
            live_restart(app);
        steering_redesign(app, has_plan ? CONTROL_FOLLOW : CONTROL_SWINGUP);
    }
}
