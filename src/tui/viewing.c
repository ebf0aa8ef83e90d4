#include "tui/viewing.h"

#include "base/array.h"
#include "tui/charting.h"
#include "tui/command_line.h"
#include "tui/motion.h"
#include "tui/steering.h"

void viewing_toggle_camera(App *app)
{
    app->view.moves_camera = !app->view.moves_camera;
}

void viewing_pan(App *app, int right)
{
    if (app->scene)
        scene_move_camera(app->scene, right, 0);
}

void viewing_tilt(App *app, int up)
{
    if (app->scene)
        scene_move_camera(app->scene, 0, up);
}

void viewing_zoom(App *app, int steps)
{
    if (app->scene)
        scene_zoom(app->scene, steps);
}

void viewing_reset_camera(App *app)
{
    if (app->scene)
        scene_reset_camera(app->scene);
}

void viewing_toggle_trail(App *app)
{
    app->view.shows_trail = !app->view.shows_trail;
    app_note(app, "trail %s", app->view.shows_trail ? "on" : "off");
}

void viewing_next_trail_duration(App *app)
{
    static const double durations[] = {0, INFINITY, 100, 30, 10, 3};
    if (!app->scene)
        return;
    size_t index = 0;
    while (index < ARRAY_LENGTH(durations) && durations[index] != scene_trail_duration(app->scene))
        index++;
    const double duration = durations[(index + 1) % ARRAY_LENGTH(durations)];
    scene_set_trail_duration(app->scene, duration);
    app->view.shows_trail = true;
    if (duration > 0 && isfinite(duration))
        app_note(app, "trail: the last %g s", duration);
    else
        app_note(app, "trail: %s", duration > 0 ? "the whole run" : "as the model has it");
}

void viewing_toggle_forces(App *app)
{
    app->view.shows_forces = !app->view.shows_forces;
    if (app->view.shows_forces && app->scene && !scene_has_forces(app->scene))
        app_note(app, "this model has no force arrows; 'draw arrow' declares one");
    else
        app_note(app, "force arrows %s", app->view.shows_forces ? "on" : "off");
}

void viewing_scroll_ghosts(App *app, int lines)
{
    app->view.scroll[PANEL_GHOSTS] += lines;
    app->view.scroll[PANEL_RESIDUAL] += lines;
}

void viewing_next_glyphs(App *app)
{
    if (!terminal_charset(app->terminal).has_unicode) {
        app_note(app, "only ASCII can be drawn, as this machine has no UTF-8 locale");
        return;
    }
    app->view.glyphs = (app->view.glyphs + 1) % GLYPHS_COUNT;
    app_note(app, "glyphs: %s", glyphs_name(app->view.glyphs));
}

void viewing_show_command_line(App *app)
{
    ControlRequest request = steering_request(app, steering_mode(app));
    text_clear(&app->exit_message);
    command_line_write(app_setup(app), &request, &app->exit_message);
    charting_write_options(app, &app->exit_message);
    if (app->overlay.model)
        command_line_add_words(&app->exit_message, app->launch->data_words);
    app_note(app, "%s", text_string(&app->exit_message));
    app->note.expiry = HUGE_VAL;
}

void viewing_toggle_page(App *app, int kind)
{
    Page *page = &app->view.page;
    page->kind = page->kind == (PageKind)kind ? PAGE_NONE : (PageKind)kind;
    page->scroll = 0;
}

void viewing_scroll_page(App *app, int lines)
{
    app->view.page.scroll += lines;
}

void viewing_dismiss(App *app)
{
    text_clear(&app->problem.text);
    text_clear(&app->controller_log.text);
}

void viewing_repaint(App *app)
{
    terminal_repaint(app->terminal);
}

void viewing_suspend(App *app, int whole_job)
{
    terminal_suspend(app->terminal, whole_job);
    motion_sync_clock(app);
    app->needs_frame = true;
}

void viewing_quit(App *app)
{
    app->must_quit = true;
}
