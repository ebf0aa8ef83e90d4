#include "tui/launch.h"

#include <signal.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "tui/clock.h"
#include "tui/dispatch.h"
#include "tui/frame.h"
#include "tui/live.h"
#include "tui/motion.h"
#include "tui/recording.h"
#include "tui/replay.h"
#include "tui/steering.h"
#include "tui/switching.h"
#include "tui/viewing.h"

/* However few the frames, the physics and the recording keep up this often. */
static const double longest_tick = 0.2;
/* The least time between frames that answer input, so that a held key or a drag cannot flood. */
static const double shortest_frame = 1.0 / 60;

typedef struct {
    double frame_interval;
    double next_tick, next_frame, last_frame;
    bool has_moved; /* since the last frame */
} Rhythm;

/* The next beat after `now`, without drifting, and without making up for missed ones. */
static double next_beat(double last, double interval, double now)
{
    return last + interval > now ? last + interval : now + interval;
}

static void move_on(App *app, Rhythm *rhythm)
{
    double now = clock_now();
    if (!motion_is_active(app) || (now < rhythm->next_tick && !app->motion.is_behind))
        return;
    motion_tick(app, now);
    rhythm->has_moved = true;
    if (now >= rhythm->next_tick)
        rhythm->next_tick =
            next_beat(rhythm->next_tick, fmin(rhythm->frame_interval, longest_tick), now);
    /* While paused a note stays, since clearing it would take a wake-up. */
    if (now >= app->note.expiry)
        text_clear(&app->note.text);
}

static double frame_time(const App *app, const Rhythm *rhythm)
{
    if (app->has_news)
        return rhythm->last_frame + fmin(shortest_frame, rhythm->frame_interval);
    return rhythm->has_moved ? rhythm->next_frame : CLOCK_NEVER;
}

/* True if a frame is due but the link has no room for it. */
static bool draw(App *app, Rhythm *rhythm)
{
    double now = clock_now();
    if (now < frame_time(app, rhythm))
        return false;
    if (!terminal_is_ready(app->terminal, app->has_news))
        return true;
    frame_compose(app, terminal_area(app->terminal), now);
    terminal_show(app->terminal, &app->view.surface);
    app->has_news = rhythm->has_moved = false;
    rhythm->last_frame = now;
    /* A little early, so that the tick that is due then finds its frame due too. */
    rhythm->next_frame =
        now + rhythm->frame_interval - fmin(rhythm->frame_interval, longest_tick) / 2;
    return false;
}

static double wake_time(const App *app, const Rhythm *rhythm, bool is_held_back)
{
    double tick = app->motion.is_behind ? 0 : rhythm->next_tick;
    bool waits_for_tick = motion_is_active(app) && !app->has_news;
    double frame = is_held_back || waits_for_tick ? CLOCK_NEVER : frame_time(app, rhythm);
    return motion_is_active(app) ? fmin(tick, frame) : frame;
}

static void respond(App *app, const Wakening *wakening)
{
    const Events *events = &wakening->events;
    app->has_news = app->has_news || wakening->needs_frame;
    if (wakening->was_stopped)
        motion_anchor(app);
    for (size_t i = 0; i < events->count && !app->must_quit; i++) {
        bool is_overtaken = events->items[i].kind == EVENT_MOUSE_DRAG && i + 1 < events->count &&
                            events->items[i + 1].kind == EVENT_MOUSE_DRAG;
        if (!is_overtaken)
            dispatch_event(app, &events->items[i]);
    }
    app->must_quit = app->must_quit || wakening->has_ended;
    if (app->must_quit)
        return;
    if (wakening->must_suspend)
        viewing_suspend(app, false);
    switching_check_file(app, clock_now());
    live_renew_ghosts(app);
}

static void run_loop(App *app)
{
    Rhythm rhythm = {.frame_interval = 1 / app->launch->frame_rate};
    Wakening wakening;
    app->has_news = true;
    draw(app, &rhythm);
    motion_anchor(app);
    rhythm.next_tick = clock_now() + fmin(rhythm.frame_interval, longest_tick);
    while (!app->must_quit) {
        bool is_held_back = draw(app, &rhythm);
        terminal_wait(app->terminal, wake_time(app, &rhythm, is_held_back),
                      watch_descriptor(&app->watch), is_held_back, &wakening);
        respond(app, &wakening);
        if (!app->must_quit)
            move_on(app, &rhythm);
    }
}

static bool start_live(App *app, Error *error)
{
    const Launch *launch = app->launch;
    SessionOptions options = live_session_options(app);
    if (!shelf_stock(&app->shelf, launch->setup, error))
        return false;
    app->session = session_create(launch->setup, &options, error);
    if (!app->session)
        return false;
    app_refresh(app);
    if (!app->must_quit && launch->control.mode != CONTROL_OFF &&
        !steering_engage(app, launch->control.mode, error))
        return false;
    app_begin_afresh(app);
    if (launch->setup->model->description.source.path)
        watch_start(&app->watch, launch->setup->model->description.source.path);
    if (launch->ghost_count > 0 && !app->must_quit) {
        app->ghosts.kind = GHOSTS_TWINS;
        app->plotter.kind = PLOT_GHOSTS;
        return ghosts_spawn(&app->ghosts, app_sim(app), app->row, launch, error);
    }
    return true;
}

/* All that can be refused is, before the screen opens or a file is made. */
static bool prepare(App *app, Error *error)
{
    const Launch *launch = app->launch;
    app->motion = (Motion){.paused = launch->paused, .speed = launch->speed};
    app->view.shows_trail = true;
    if (!(launch->trace ? replay_open(app, launch->trace, error) : start_live(app, error)))
        return false;
    if (app->must_quit) {
        *error = app->fatal;
        return false;
    }
    return (!launch->chart || plotter_choose(&app->plotter, launch->chart, error)) &&
           terminal_check(error);
}

static bool run_on_terminal(App *app, Error *error)
{
    const Launch *launch = app->launch;
    Charset charset = terminal_charset(app->terminal);
    app->view.glyphs =
        launch->has_glyphs && charset.has_unicode ? launch->glyphs : charset.preferred;
    if (launch->record && !recording_start(app, launch->record, launch->replace_record, error))
        return false;
    run_loop(app);
    if (app->session && !session_stop_recording(app->session, error))
        return false;
    *error = app->fatal;
    return error->kind == ERROR_NONE;
}

static void say_farewell(App *app)
{
    if (app->recordings.data) {
        utf8_make_printable(app->recordings.data);
        fputs(app->recordings.data, stderr);
    }
    if (app->farewell.length > 0)
        puts(app->farewell.data);
    fflush(stdout);
}

bool launch_screen(const Launch *launch, Error *error)
{
    App *app = calloc(1, sizeof *app);
    if (!app)
        return error_no_memory(error);
    app->launch = launch;
    if (prepare(app, error))
        app->terminal = terminal_open(launch->use_mouse, 1 / launch->frame_rate, error);
    bool has_run = app->terminal && run_on_terminal(app, error);
    int ending_signal = app->terminal ? terminal_close(app->terminal) : 0;
    say_farewell(app);
    app_free(app);
    free(app);
    if (ending_signal && has_run)
        raise(ending_signal);
    return has_run;
}
