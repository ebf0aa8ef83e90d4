#include "tui/tuning.h"

#include <stdlib.h>

#include "base/number.h"
#include "sim/drive.h"
#include "tui/items.h"
#include "tui/live.h"
#include "tui/motion.h"
#include "tui/steering.h"

/* All that the fit's thread touches. The file's numbers last as long as the program. */
typedef struct {
    Arena arena;
    Setup *setup;
    Measurements data;
    FitRequest request;
    Fit fit;
} FitTask;

bool tuning_prepare(const App *app, Setup *setup, Error *error)
{
    const Launch *launch = app->launch;
    if (!launch->data)
        return true;
    Arena arena = {0};
    Measurements data;
    Text taken = {0};
    const bool belongs =
        measurements_rebind(&data, launch->data, launch->setup->model, setup->model, &arena);
    const bool is_ready = belongs ? setup_drive(setup, &data, error) &&
                                        measured_motion_start(setup, &data, &taken, error)
                                  : !arena.failed || error_no_memory(error);
    text_free(&taken);
    arena_free(&arena);
    return is_ready;
}

/* Beyond the data there is nothing to compare, and the way back might be long. */
static bool start_over(App *app, Command *command)
{
    const Measurements *data = &app->overlay.data;
    const double present = fmin(app->motion.target, data->times[data->row_count - 1]);
    if (!live_apply(app, command))
        return false;
    motion_hurry_to(app, present);
    return true;
}

void tuning_run_again(App *app)
{
    app->overlay.has_estimates = false;
    if (app->overlay.residual_count > 0)
        start_over(app, &(Command){.kind = COMMAND_RESTART});
}

static bool has_responses(App *app)
{
    if (app->overlay.residual_count > 0)
        return true;
    app_note(app, app->launch->data ? "the data hold no motion of this model to fit"
                                    : "there is nothing to fit; start with --data FILE");
    return false;
}

void tuning_toggle_mark(App *app)
{
    const size_t item = app->view.selected;
    if (!has_responses(app))
        return;
    const char *name = item_label(app, item)->name;
    if (item >= app->model->description.parameter_count) {
        app_note(app, "%s is no parameter; a fit always estimates the start", name);
        return;
    }
    if (app->model->description.parameters[item].is_count) {
        app_note(app, "%s is a count, which cannot be fitted", name);
        return;
    }
    app->overlay.is_marked[item] = !app->overlay.is_marked[item];
    app->overlay.has_estimates = false;
    app_note(app, app->overlay.is_marked[item] ? "%s is marked; F fits" : "%s stays as it is set",
             name);
}

static bool report_progress(void *job, double share, const double *values)
{
    (void)values;
    return job_report(job, share);
}

static bool run_fit(BackgroundJob *job, void *context, Error *error)
{
    FitTask *task = context;
    task->request.context = job;
    return fit_run(&task->fit, &task->request, error);
}

static const char *assignment(FitTask *task, size_t setting, double value)
{
    return arena_format(&task->arena, "%s=%s", setup_label(task->setup, setting)->name,
                        number_text(value).text);
}

static bool assign_results(FitTask *task, Error *error)
{
    const Description *description = &task->setup->model->description;
    const size_t fitted = task->request.parameter_count,
                 count = fitted + description->variable_count;
    const char **settings = ARENA_NEW(&task->arena, const char *, count);
    for (size_t i = 0; settings && i < count; i++)
        settings[i] =
            i < fitted ? assignment(task, task->request.parameters[i], task->fit.estimates[i].value)
                       : assignment(task, description->parameter_count + i - fitted,
                                    task->fit.files[0].start[i - fitted]);
    return task->arena.failed ? error_no_memory(error)
                              : setup_assign(task->setup, settings, count, error);
}

/* The values belong with the settings that the fit started from, so those come back too. */
static void take_results(App *app, void *context)
{
    FitTask *task = context;
    Overlay *overlay = &app->overlay;
    if (task->setup->model != overlay->model) {
        app_note(app, "the fit is dropped, as the model has changed");
        return;
    }
    Error error;
    const ControlMode mode = steering_mode(app);
    if (!assign_results(task, &error)) {
        app_complain(app, &error);
        return;
    }
    if (!start_over(app, &(Command){.kind = COMMAND_LOAD, .setup = task->setup}))
        return;
    steering_redesign(app, mode);
    for (size_t i = 0; i < app->model->description.parameter_count; i++)
        overlay->is_marked[i] = false;
    for (size_t i = 0; i < task->request.parameter_count; i++) {
        overlay->is_marked[task->request.parameters[i]] = true;
        overlay->estimates[task->request.parameters[i]] = task->fit.estimates[i];
    }
    overlay->has_estimates = true;
    const Text *warnings = &task->fit.warnings;
    text_clear(&app->problem.text);
    if (warnings->length > 0)
        app_show_problem(app, "%.*s", (int)warnings->length - 1, warnings->data);
    app_note(app, task->fit.is_poor ? "the fit is poor" : "fitted; y shows the settings");
}

static void destroy_task(void *context)
{
    FitTask *task = context;
    fit_free(&task->fit);
    setup_destroy(task->setup);
    arena_free(&task->arena);
    free(task);
}

static const JobKind fit_job = {"fitting", run_fit, take_results, destroy_task};

static bool describe_task(const App *app, FitTask *task, Error *error)
{
    const size_t count = app->model->description.parameter_count;
    size_t *parameters = ARENA_NEW(&task->arena, size_t, count);
    if (!parameters ||
        !measurements_rebind(&task->data, &app->overlay.data, app->model, app->model, &task->arena))
        return error_no_memory(error);
    task->setup = setup_copy(app_setup(app), error);
    task->request = (FitRequest){.setup = task->setup,
                                 .files = &task->data,
                                 .file_count = 1,
                                 .parameters = parameters,
                                 .on_progress = report_progress};
    for (size_t i = 0; i < count; i++)
        if (app->overlay.is_marked[i])
            parameters[task->request.parameter_count++] = i;
    if (task->request.parameter_count == 0)
        return error_set(error, ERROR_INPUT,
                         "first select each parameter to fit, and mark it with x");
    return task->setup != NULL;
}

static bool start_fit(App *app, Error *error)
{
    FitTask *task = calloc(1, sizeof *task);
    if (!task)
        return error_no_memory(error);
    if (describe_task(app, task, error))
        return job_start(&app->job, &fit_job, task, error);
    destroy_task(task);
    return false;
}

void tuning_toggle_fit(App *app)
{
    Error error;
    if (app->job.kind) {
        job_cancel(&app->job);
        app_note(app, "%s is cancelled", app->job.kind->activity);
    } else if (has_responses(app)) {
        if (start_fit(app, &error))
            app_note(app, "fitting; F cancels");
        else
            app_complain(app, &error);
    }
}
