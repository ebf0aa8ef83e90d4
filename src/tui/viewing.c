#include "tui/viewing.h"

#include "tui/command_line.h"
#include "tui/motion.h"
#include "tui/steering.h"

void viewing_toggle_camera(App *app, int unused)
{
    (void)unused;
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

void viewing_reset_camera(App *app, int unused)
{
    (void)unused;
    if (app->scene)
        scene_reset_camera(app->scene);
}

void viewing_toggle_trail(App *app, int unused)
{
    (void)unused;
    app->view.shows_trail = !app->view.shows_trail;
    app_note(app, "trail %s", app->view.shows_trail ? "on" : "off");
}

void viewing_toggle_forces(App *app, int unused)
{
    (void)unused;
    app->view.shows_forces = !app->view.shows_forces;
    if (app->view.shows_forces && app->scene && !scene_has_forces(app->scene))
        app_note(app, "this model has no force arrows; 'draw arrow' declares one");
    else
        app_note(app, "force arrows %s", app->view.shows_forces ? "on" : "off");
}

void viewing_scroll_ghosts(App *app, int lines)
{
    app->view.scroll[PANEL_GHOSTS] += lines;
}

/* A small window hides the chart until it is asked for. */
void viewing_next_chart(App *app, int unused)
{
    static const char *const names[PLOT_KINDS] = {"time", "phase", "energy", "ghosts", "none"};
    (void)unused;
    Plotter *plotter = &app->plotter;
    PlotKind kind = plotter->kind;
    if (plotter->was_asked_for || !rect_is_empty(app->view.layout.chart))
        kind = (kind + 1) % PLOT_KINDS;
    if (kind == PLOT_GHOSTS && app->ghosts.kind == GHOSTS_NONE)
        kind = PLOT_NONE;
    plotter_show(plotter, kind);
    app_note(app, "chart: %s", names[kind]);
}

void viewing_next_glyphs(App *app, int unused)
{
    (void)unused;
    if (!terminal_charset(app->terminal).has_unicode) {
        app_note(app, "only ASCII can be drawn, as this machine has no UTF-8 locale");
        return;
    }
    app->view.glyphs = (app->view.glyphs + 1) % GLYPHS_COUNT;
    app_note(app, "glyphs: %s", glyphs_name(app->view.glyphs));
}

void viewing_show_command_line(App *app, int unused)
{
    (void)unused;
    ControlRequest request = steering_request(app, steering_mode(app));
    text_clear(&app->farewell);
    command_line_write(app_setup(app), &request, &app->farewell);
    app_note(app, "%s", text_string(&app->farewell));
    app->note.expiry = HUGE_VAL;
}

void viewing_dismiss(App *app, int unused)
{
    (void)unused;
    text_clear(&app->problem.text);
}

void viewing_repaint(App *app, int unused)
{
    (void)unused;
    terminal_repaint(app->terminal);
}

void viewing_suspend(App *app, int whole_job)
{
    terminal_suspend(app->terminal, whole_job);
    motion_anchor(app);
    app->has_news = true;
}

void viewing_quit(App *app, int unused)
{
    (void)unused;
    app->must_quit = true;
}
