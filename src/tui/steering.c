#include "tui/steering.h"

#include "base/number.h"
#include "control/believed.h"
#include "control/design.h"
#include "sim/controller_data.h"
#include "tui/live.h"

ControlMode steering_mode(const App *app)
{
    static const ControlMode modes[LAW_COUNT] = {[LAW_BALANCE] = CONTROL_BALANCE,
                                                 [LAW_SWINGUP] = CONTROL_SWINGUP,
                                                 [LAW_FOLLOW] = CONTROL_FOLLOW,
                                                 [LAW_OUTSIDE] = CONTROL_OUTSIDE};
    const Controller *controller = app->feed->status(app).controller;
    return controller ? modes[controller->shape.law] : CONTROL_OFF;
}

static bool has_chosen_design(const App *app)
{
    return app->design.is_chosen && app->design.model == app->models.current;
}

static bool is_frozen(const App *app)
{
    return has_chosen_design(app) && app->design.frozen;
}

ControlRequest steering_request(const App *app, ControlMode mode)
{
    ControlRequest request = app->launch->control;
    const Controller *running = app->feed->status(app).controller;
    if (app->models.current != app->models.first)
        request =
            (ControlRequest){.rate = request.rate, .delay = request.delay, .seed = request.seed};
    /* A controller from a recording had no command line. */
    if (running && app->launch->trace)
        request =
            (ControlRequest){.rate = running->rate, .delay = running->delay, .seed = running->seed};
    if (has_chosen_design(app))
        request.design = is_frozen(app) ? text_string(&app->design.list) : NULL;
    request.mode = mode;
    return request;
}

bool steering_engage(App *app, ControlMode mode, Error *error)
{
    Command command = {.kind = COMMAND_CONTROL};
    ControlRequest request = steering_request(app, mode);
    if (control_is_needed(&request, app_setup(app))) {
        command.controller = control_design(&request, app_setup(app), error);
        if (!command.controller)
            return false;
    }
    bool is_engaged = live_try(app, &command, error);
    controller_release(command.controller);
    return is_engaged;
}

bool steering_disengage(App *app)
{
    Error ignored;
    return steering_engage(app, CONTROL_OFF, &ignored) ||
           live_try(app, &(Command){.kind = COMMAND_CONTROL}, &ignored);
}

static void design_again(App *app, ControlMode mode)
{
    Error error;
    const ControlRequest request = steering_request(app, mode);
    const bool lacks_plan = mode == CONTROL_FOLLOW && !request.plan.path;
    if (app->planning.state != PLANNING_OFF) {
        app->planning.is_stale = true;
        return;
    }
    if (!control_is_needed(&request, app_setup(app)) || lacks_plan ||
        steering_engage(app, mode, &error))
        return;
    if (steering_mode(app) != CONTROL_OFF && steering_disengage(app))
        error_format_prefix(&error, "controller off: ");
    app_complain(app, &error);
}

/* A design that came with a recording is frozen too. */
void steering_redesign(App *app, ControlMode mode)
{
    const Controller *running = app->feed->status(app).controller;
    const bool stays = running && controller_design(running) && mode == steering_mode(app) &&
                       (has_chosen_design(app) ? is_frozen(app) : app->launch->trace != NULL);
    if (!stays)
        design_again(app, mode);
}

const double *steering_believed(const App *app)
{
    const Controller *running = app->feed->status(app).controller;
    if (running)
        return controller_design(running);
    return is_frozen(app) && app->design.frozen->model == app->model
               ? app->design.frozen->parameters
               : NULL;
}

static bool freeze(App *app, Error *error)
{
    const Description *description = &app->model->description;
    const double *running = steering_believed(app);
    DesignChoice *design = &app->design;
    Believed believed;
    Text list = {0};
    bool good =
        believed_read(&believed, steering_request(app, CONTROL_OFF).design, app_setup(app), error);
    for (size_t i = 0; good && i < description->parameter_count; i++) {
        if (running)
            believed.setup->parameters[i] = running[i];
        if (!description->parameters[i].is_count)
            text_format(&list, "%s%s=%s", list.length ? "," : "",
                        description->parameters[i].label.name,
                        number_text(believed.setup->parameters[i]).text);
    }
    if (good && list.failed)
        good = error_no_memory(error);
    else if (good && list.length == 0)
        good = error_set(error, ERROR_INPUT, "this model has no parameters to freeze");
    if (good) {
        const DesignChoice old = *design;
        *design = (DesignChoice){true, app->models.current, believed.setup, list};
        believed.setup = old.frozen;
        list = old.list;
    }
    believed_free(&believed);
    text_free(&list);
    return good;
}

void steering_toggle_design(App *app)
{
    if (steering_request(app, CONTROL_OFF).command) {
        app_note(app, "your controller has no design here to freeze; edits change only the plant");
        return;
    }
    Error error;
    if (is_frozen(app)) {
        setup_destroy(app->design.frozen);
        app->design.frozen = NULL;
        app_note(app, "the design follows the plant");
    } else if (freeze(app, &error)) {
        app_note(app, "design frozen: edits change only the plant");
    } else {
        app_complain(app, &error);
        return;
    }
    design_again(app, steering_mode(app));
}
