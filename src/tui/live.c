#include "tui/live.h"

#include <stdlib.h>

#include "base/clock.h"
#include "tui/motion.h"
#include "tui/numerals.h"

/* Between the rows of a live run, which is also the length of one step. */
#define ROW_INTERVAL 0.01

/* A load may yield a row before the screen has taken up the new model. */
static bool shows_current_model(const App *app)
{
    return app->session && app_setup(app)->model == app->model;
}

static bool on_row(void *context, const double *row, Error *error)
{
    (void)error;
    if (shows_current_model(context))
        app_observe(context, row);
    return true;
}

static void on_notice(void *context, const Notice *notice)
{
    if (shows_current_model(context))
        app_flash(context, notice);
}

static void on_crossing(void *context, const double *row)
{
    App *app = context;
    if (shows_current_model(app) && app->plotter.section.is_watched)
        plotter_add_crossing(&app->plotter, row);
}

static void on_recording_failed(void *context, const Error *error)
{
    app_show_problem(context, "recording stopped: %s", error->message);
}

SessionOptions live_session_options(App *app)
{
    return (SessionOptions){.rows = SCHEDULE_EVERY(ROW_INTERVAL),
                            .can_rewind = true,
                            .compiler = app->launch->compiler,
                            .responder = program_responder(app->program),
                            .on_row = on_row,
                            .on_notice = on_notice,
                            .on_crossing = on_crossing,
                            .on_recording_failed = on_recording_failed,
                            .context = app};
}

/* Stops at each measured row to compare, and pauses at the last. */
static SimStatus advance_session(App *app, double time, size_t step_budget, Error *error)
{
    Overlay *overlay = &app->overlay;
    for (; step_budget > 0; step_budget--) {
        const double due = overlay_due(overlay);
        const SimStatus status = session_advance(app->session, fmin(time, due), step_budget, error);
        if (status != SIM_REACHED || due > time)
            return status;
        if (!sim_read_row(session_sim(app->session), app->scratch, error))
            return SIM_FAILED;
        overlay_compare(overlay, app->scratch);
        if (isinf(overlay_due(overlay))) {
            if (!app->motion.paused)
                app_note(app, "the data end here; r restarts, and space goes on");
            app->motion.paused = true;
            app->motion.target = due;
            return SIM_REACHED;
        }
    }
    return SIM_BUSY;
}

/* Whatever the chart shows, so that the points are there when they are asked for. One that was
 * typed may not fit a model that has been loaded again. */
static void watch_section(App *app)
{
    Section *section = &app->plotter.section;
    Error error;
    section->is_watched = session_watch(app->session, section->expression.data, &error);
    if (section->is_watched || section->typed.length == 0)
        return;
    app_complain(app, &error);
    text_clear(&section->typed);
    plotter_restart_section(&app->plotter);
}

/* The original waits for its ghosts, so that all are drawn at one instant. */
static bool advance(App *app, double time, size_t step_budget)
{
    live_renew_ghosts(app);
    if (!ghosts_advance(&app->ghosts, sim_time(session_sim(app->session)), step_budget))
        return false;
    watch_section(app);
    Error error;
    SimStatus status = advance_session(app, time, step_budget, &error);
    const char *warning = sim_take_warning(session_sim(app->session));
    if (warning)
        app_show_problem(app, "warning: %s", warning);
    if (status == SIM_FAILED) {
        app_fail(app, &error);
        return true;
    }
    return ghosts_advance(&app->ghosts, sim_time(session_sim(app->session)), step_budget) &&
           status != SIM_BUSY;
}

static void step(App *app)
{
    const double rounding = 1e-6;
    Motion *motion = &app->motion;
    motion->target = (floor(motion->target / ROW_INTERVAL + rounding) + 1) / (1 / ROW_INTERVAL);
    motion_tick(app, clock_now());
}

static const Setup *present_setup(const App *app)
{
    return sim_setup(session_sim(app->session));
}

static FeedStatus present_status(const App *app)
{
    const Sim *sim = session_sim(app->session);
    const Controller *controller = sim_controller(sim);
    return (FeedStatus){.position = sim_time(sim),
                        .duration = HUGE_VAL,
                        .impacts = sim_counts(sim).impacts,
                        .method = sim_method(sim)->name,
                        .file = session_recording(app->session),
                        .controller = controller,
                        .phase = controller ? sim_controller_phase(sim) : NULL,
                        .effort = controller ? sim_controller_effort(sim) : NULL};
}

static const double *present_row(App *app, Error *error)
{
    return sim_read_row(session_sim(app->session), app->scratch, error) ? app->scratch : NULL;
}

static FrictionState present_friction(const App *app, size_t index, double *load)
{
    return sim_friction_state(session_sim(app->session), index, load);
}

const Feed live_feed = {.takes_commands = true,
                        .moving_word = "running",
                        .file_tag = {" REC ", STYLE_ALERT, 2},
                        .setup = present_setup,
                        .status = present_status,
                        .row = present_row,
                        .friction = present_friction,
                        .advance = advance,
                        .step = step};

static void take_up_change(App *app)
{
    app_clear_failure(app);
    app->needs_frame = true;
    app_refresh(app);
    app->ghosts.are_stale = true;
    app->planning.is_stale = true;
}

void live_note_assembly(App *app)
{
    const char *moved = sim_assembly_note(session_sim(app->session));
    if (moved)
        app_note(app, "moved to meet the constraints: %s", moved);
}

bool live_try(App *app, Command *command, Error *error)
{
    if (!session_apply(app->session, command, error))
        return false;
    bool starts_over = command->kind == COMMAND_RESTART || command->kind == COMMAND_LOAD;
    if (starts_over && app->motion.has_failed)
        app->motion.paused = false;
    take_up_change(app);
    app_observe_command(app, command);
    if (command->kind != COMMAND_PLACE)
        live_note_assembly(app);
    if (starts_over) {
        app_clear_history(app);
        motion_sync_clock(app);
    }
    return true;
}

bool live_apply(App *app, Command *command)
{
    Error error;
    if (live_try(app, command, &error))
        return true;
    app_complain(app, &error);
    return false;
}

void live_renew_ghosts(App *app)
{
    Ghosts *ghosts = &app->ghosts;
    if (!ghosts->are_stale || app->is_dragging)
        return;
    Error error;
    if (!ghosts_spawn(ghosts, session_sim(app->session), app->row, app->launch, &error)) {
        app_complain(app, &error);
        ghosts->kind = GHOSTS_NONE;
    }
    if (app->plotter.kind == PLOT_GHOSTS)
        plotter_show(&app->plotter, ghosts->kind == GHOSTS_NONE ? PLOT_TIME : PLOT_GHOSTS);
}

void live_restart(App *app)
{
    live_apply(app, &(Command){.kind = COMMAND_RESTART});
}

/* The orientation that the first coordinate belongs to, or NULL. */
static const Orientation *leading_orientation(const App *app)
{
    return description_orientation_of(&app->model->description, 0);
}

/* The change in the first coordinate's velocity that a push gives, as tried on a copy. It is 0
 * where the push is against a wall. */
static double response_to(App *app, Command push)
{
    const size_t velocity = leading_orientation(app)
                                ? app->columns.count + ORIENTATION_ANGLES
                                : app->columns.state + app->model->description.coordinate_count;
    Error error;
    Sim *copy = ghosts_copy_sim(session_sim(app->session), &error);
    bool is_known =
        copy && sim_apply(copy, &push, &error) && sim_read_row(copy, app->scratch, &error);
    sim_destroy(copy);
    return is_known ? fabs(shown_value(app->model, app->scratch, velocity) -
                           shown_value(app->model, app->row, velocity))
                    : 0;
}

/* One unit of speed shows well in a model of ordinary size; a fast start needs more, and a
 * controller should stand a chance. */
static double push_speed(const App *app)
{
    const double share_of_start = 0.4, when_controlled = 0.3;
    double start = leading_orientation(app)
                       ? 0
                       : app_setup(app)->start[app->model->description.coordinate_count];
    return sim_controller(session_sim(app->session)) ? when_controlled
                                                     : fmax(1, share_of_start * fabs(start));
}

void live_push(App *app, int direction)
{
    const Description *description = &app->model->description;
    size_t count = description->coordinate_count;
    double *impulses = count > 0 ? calloc(count, sizeof *impulses) : NULL;
    if (!impulses)
        return;
    Command command = {.kind = COMMAND_PUSH, .values = impulses, .value_count = count};
    const Orientation *orientation = leading_orientation(app);
    impulses[0] = direction;
    if (orientation) { /* about the body's own x */
        const double *q = app->row + app->columns.state, about_x[] = {-q[1], q[0], q[3], -q[2]};
        for (size_t i = 0; i < 4; i++)
            impulses[i] = direction * about_x[i];
    }
    const double least_response = 1e-12;
    double response = response_to(app, command);
    for (size_t i = 0; response > least_response && i < count; i++)
        impulses[i] *= push_speed(app) / response;
    if (live_apply(app, &command))
        app_note(app, "push %s on %s", direction < 0 ? "←" : "→",
                 orientation ? orientation->parts[ORIENTATION_ANGLES].name
                             : description->variables[0].label.name);
    free(impulses);
}

static const Method *method_after(const Method *method)
{
    for (size_t i = 0; i < method_count(); i++) {
        if (method == (i == 0 ? NULL : method_at(i - 1)))
            return method_at(i);
    }
    return NULL;
}

/* A method that the model cannot use is passed over, with the reason. */
void live_next_method(App *app)
{
    Command command = {.kind = COMMAND_METHOD, .integration = app_setup(app)->integration};
    for (size_t tried = 0; tried <= method_count(); tried++) {
        const Method *method = method_after(command.integration.method);
        command.integration.method = method;
        if (!live_apply(app, &command))
            continue;
        if (tried == 0)
            app_note(app, "%s: %s", method_name(method),
                     method ? method->summary : "the best adaptive method for this model");
        return;
    }
}

void live_next_ghosts(App *app)
{
    static const char *const notes[GHOST_KINDS] = {"no ghosts", "ghosts: nudged twins",
                                                   "ghosts: the same state under other methods"};
    Ghosts *ghosts = &app->ghosts;
    ghosts->kind = (ghosts->kind + 1) % GHOST_KINDS;
    ghosts->are_stale = true;
    app_note(app, "%s", notes[ghosts->kind]);
    if (ghosts->kind != GHOSTS_NONE)
        plotter_show(&app->plotter, PLOT_GHOSTS);
}

void live_rewind(App *app, int seconds)
{
    Error error;
    double from = sim_time(session_sim(app->session));
    if (!session_rewind(app->session, fmax(from - seconds, 0), &error)) {
        app_complain(app, &error);
        return;
    }
    take_up_change(app);
    app->planning.was_rewound = true;
    overlay_rewind(&app->overlay, app->row[0]);
    app_observe(app, app->row);
    motion_sync_clock(app);
    app_note(app, app->row[0] < from ? "rewound to %.2f s" : "nothing before %.2f s", app->row[0]);
}
