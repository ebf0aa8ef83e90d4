#include "tui/app.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "tui/plot_choice.h"

static const double note_lifetime = 4;

void app_free(App *app)
{
    ghosts_dismiss(&app->ghosts);
    setup_destroy(app->design.frozen);
    text_free(&app->design.list);
    overlay_free(&app->overlay);
    free(app->planning.ghost_rows);
    session_destroy(app->session);
    program_destroy(app->program);
    text_free(&app->controller_log.text);
    player_close(app->player);
    scene_destroy(app->scene);
    plotter_free(&app->plotter);
    model_list_free(&app->models);
    file_watch_stop(&app->watch);
    model_release(app->model);
    free(app->row);
    surface_free(&app->view.surface);
    canvas_free(&app->view.canvas);
    text_free(&app->view.page.text);
    text_free(&app->refused);
    text_free(&app->note.text);
    text_free(&app->problem.text);
    text_free(&app->exit_message);
    text_free(&app->recordings);
}

const Setup *app_setup(const App *app)
{
    return app->feed->setup(app);
}

static bool allocate_rows(App *app, const Setup *setup)
{
    const Description *description = &setup->model->description;
    Columns columns = columns_of(setup->model);
    double *rows = calloc(4 * columns.count, sizeof *rows);
    if (!rows)
        return error_no_memory(&app->fatal);
    free(app->row);
    app->columns = columns;
    app->row = rows;
    app->scratch = rows + columns.count;
    app->view.readings = rows + 2 * columns.count;
    app->view.effort_readings = rows + 3 * columns.count;
    /* Something true to draw, should the first row fail. */
    memcpy(rows + columns.state, setup->start, description->variable_count * sizeof *rows);
    return true;
}

static bool adopt_data(App *app, const Model *model)
{
    const Launch *launch = app->launch;
    Overlay *overlay = &app->overlay;
    if (!launch->data)
        return true;
    if (!overlay_adopt(overlay, launch->data, launch->setup->model, model, &app->fatal))
        return false;
    app->plotter.data = overlay->model ? &overlay->data : NULL;
    if (overlay->residual_count > 0)
        plotter_follow(&app->plotter, overlay->residuals[0].series->column);
    return true;
}

/* A reloaded model keeps the camera, the selection and the chart. */
static bool adopt_model(App *app, const Setup *setup)
{
    const Model *old = app->model;
    bool is_reload =
        old && columns_of(old).count == columns_of(setup->model).count &&
        strcmp(old->description.source.name, setup->model->description.source.name) == 0;
    const size_t charted = app->plotter.time_column;
    if (!allocate_rows(app, setup) || !plotter_reset(&app->plotter, setup, &app->fatal))
        return false;
    if (!is_reload)
        plotter_choose_defaults(&app->plotter, setup);
    if (!adopt_data(app, setup->model))
        return false;
    if (is_reload && app->plotter.time_column != charted)
        plotter_follow(&app->plotter, charted);
    app->model = model_retain(setup->model);
    model_release(old);
    ghosts_dismiss(&app->ghosts);
    if (app->is_dragging && app->scene)
        scene_release(app->scene);
    app->prompt.is_open = app->is_dragging = false;
    text_clear(&app->refused);
    app->view.page.text_width = 0;
    app->view.target_count = 0;
    app->view.proportions = (Proportions){0};
    app->needs_frame = true;
    if (is_reload &&
        app->view.selected < setup->setting_count + app->model->description.output_count)
        return true;
    /* The first coordinate of an orientation is not shown. */
    const Description *description = &app->model->description;
    app->view.selected =
        description->parameter_count == 0 && description_orientation_of(description, 0);
    memset(app->view.scroll, 0, sizeof app->view.scroll);
    scene_destroy(app->scene);
    app->scene = NULL;
    return true;
}

static void update_scene(App *app, const Setup *setup)
{
    Error error;
    if (app->scene && scene_update(app->scene, setup, &error))
        return;
    scene_destroy(app->scene);
    app->scene = scene_create(setup, &error);
    if (!app->scene)
        app_complain(app, &error);
}

void app_refresh(App *app)
{
    const Setup *setup = app_setup(app);
    if (setup->model != app->model && !adopt_model(app, setup)) {
        app->must_quit = true;
        return;
    }
    update_scene(app, setup);
    if (app->scene && app->view.proportions.columns_per_row == 0)
        app->view.proportions = scene_proportions(app->scene);
    Error error;
    const double *row = app->feed->row(app, &error);
    if (row)
        memcpy(app->row, row, app->columns.count * sizeof *row);
    else if (!app->motion.has_failed)
        app_fail(app, &error);
    plotter_track(&app->plotter, setup, app->row[0]);
}

void app_clear_history(App *app)
{
    if (app->must_quit)
        return;
    app->energy_range = (EnergyRange){.baseline = column_balance(&app->columns, app->row)};
    app->last_observed = -HUGE_VAL;
    plotter_forget(&app->plotter);
    overlay_rewind(&app->overlay, -HUGE_VAL);
    if (app->scene)
        scene_forget(app->scene);
    app_observe(app, app->row);
}

static void widen_energy_range(EnergyRange *energy_range, Columns columns, const double *row)
{
    double lowest =
        column_value(row, columns.potential == COLUMN_ABSENT ? columns.energy : columns.potential);
    energy_range->floor = fmin(energy_range->floor, lowest);
    energy_range->ceiling = fmax(energy_range->ceiling, column_value(row, columns.energy));
}

static RowSource row_source(const App *app)
{
    if (app->feed->takes_commands)
        return ROW_LIVE;
    return app->feed->status(app).controller ? ROW_RECORDED_CONTROLLED : ROW_RECORDED;
}

void app_observe(App *app, const double *row)
{
    plotter_observe(&app->plotter, app_setup(app), row, row_source(app));
    widen_energy_range(&app->energy_range, app->columns, row);
    if (!app->scene)
        return;
    if (row != app->row) {
        scene_extend_trails(app->scene, row);
    } else if (row[0] != app->last_observed) {
        scene_observe(app->scene, row);
        app->last_observed = row[0];
    }
}

void app_observe_command(App *app, const Command *command)
{
    plotter_note_disturbance(&app->plotter);
    if (app->scene)
        scene_observe_command(app->scene, command);
}

void app_flash(App *app, const Notice *notice)
{
    if (app->scene && notice->kind == NOTICE_IMPACT &&
        notice->index < app->model->description.contact_count)
        scene_flash(app->scene, notice->index);
}

static void post(App *app, Message *message, Style style)
{
    text_clear(&message->text);
    message->style = style;
    message->expiry = clock_now() + note_lifetime;
    app->needs_frame = true;
}

void app_fail(App *app, const Error *error)
{
    app->motion.paused = app->motion.has_failed = true;
    app_show_problem(app, "%s", error->message);
}

void app_clear_failure(App *app)
{
    if (app->motion.has_failed)
        text_clear(&app->problem.text);
    app->motion.has_failed = false;
}

void app_note(App *app, const char *format, ...)
{
    post(app, &app->note, STYLE_PLAIN);
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&app->note.text, format, arguments);
    va_end(arguments);
}

void app_complain(App *app, const Error *error)
{
    post(app, &app->note, STYLE_ERROR);
    app->note.expiry += note_lifetime;
    text_append(&app->note.text, error->message);
}

void app_show_problem(App *app, const char *format, ...)
{
    post(app, &app->problem, STYLE_ERROR);
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&app->problem.text, format, arguments);
    va_end(arguments);
}

void app_add_target(App *app, Rect rect, TargetKind kind, size_t value)
{
    View *view = &app->view;
    if (view->target_count < MAX_TARGETS)
        view->targets[view->target_count++] = (Target){rect, kind, value};
}
