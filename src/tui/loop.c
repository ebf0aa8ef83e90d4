#include "tui/loop.h"

#include "base/clock.h"
#include "tui/browsing.h"
#include "tui/dispatch.h"
#include "tui/live.h"
#include "tui/loading.h"
#include "tui/motion.h"
#include "tui/viewing.h"
#include "tui/views.h"

/* However few the frames, the physics and the recording keep up this often. */
static const double longest_tick = 0.2;
/* The least time between frames that answer input, so that a held key or a drag cannot flood. */
static const double shortest_frame = 1.0 / 60;
/* Numbers cannot be read any faster, and they and the charts cost many bytes. */
static const double reading_interval = 0.1;
/* At 30 frames a second this keeps an 80 x 24 screen under 12,000 bytes a second. A busier picture
 * first has its numbers redrawn less often, and then its frames spaced out, up to a point. */
static const double frame_allowance = 365, allowance_cells = 80 * 24, longest_stretch = 2.5;
/* Nobody steers a preview, so its frames may be further apart. */
static const double longest_preview_stretch = 3;

typedef struct {
    double frame_interval; /* as asked for */
    double load;           /* the recent bytes in a frame, as a share of the allowance */
    double most_stretch;
    double next_tick, next_frame, last_frame, last_readings;
    bool has_moved; /* since the last frame */
    bool is_partly_sent;
} FrameTiming;

static double frame_spacing(const FrameTiming *timing)
{
    return timing->frame_interval * fmax(fmin(timing->load, timing->most_stretch), 1);
}

static double tick_spacing(const FrameTiming *timing)
{
    return fmin(frame_spacing(timing), longest_tick);
}

/* The gallery's preview moves even while the session is paused. */
static bool is_animated(const App *app)
{
    return motion_is_active(app) || browsing_is_open(app);
}

/* Ticks keep their beat, but missed ones are not made up for. */
static void move_on(App *app, FrameTiming *timing)
{
    double now = clock_now();
    if (!is_animated(app) || (now < timing->next_tick && !app->motion.is_behind))
        return;
    if (motion_is_active(app))
        motion_tick(app, now);
    timing->has_moved = true;
    if (now >= timing->next_tick)
        timing->next_tick += tick_spacing(timing);
    if (now >= timing->next_tick)
        timing->next_tick = now + tick_spacing(timing);
    /* While paused a note stays, since clearing it would take a wake-up. */
    if (now >= app->note.expiry)
        text_clear(&app->note.text);
}

static double frame_time(const App *app, const FrameTiming *timing)
{
    if (app->needs_frame)
        return timing->last_frame + fmin(shortest_frame, timing->frame_interval);
    if (timing->is_partly_sent)
        return 0;
    return timing->has_moved ? timing->next_frame : CLOCK_NEVER;
}

/* Frames fall on ticks, so whatever is due within half a tick counts as due now. */
static void show_frame(App *app, FrameTiming *timing, double now)
{
    const double nearly_full = 0.9, smoothing = 0.1, well_over = 1.3, haste = 4;
    double half_tick = tick_spacing(timing) / 2;
    double interval = reading_interval * (timing->load > nearly_full ? 2 : 1);
    bool takes_readings = app->needs_frame || now + half_tick >= timing->last_readings + interval;
    Rect area = terminal_area(app->terminal);
    frame_compose(app, area, takes_readings);
    SentFrame sent = terminal_show(app->terminal, &app->view.surface);
    timing->is_partly_sent = !sent.is_complete;

    double allowance = frame_allowance * fmax(area.width * area.height / allowance_cells, 1);
    const double excess = (double)sent.bytes / allowance - timing->load;
    /* Spacing that lags behind a rising load would overspend. */
    if (!app->needs_frame)
        timing->load += (excess > 0 && timing->load > well_over ? haste : 1) * smoothing * excess;
    timing->most_stretch = browsing_is_open(app) ? longest_preview_stretch : longest_stretch;
    app->needs_frame = timing->has_moved = false;
    timing->last_readings = takes_readings ? now : timing->last_readings;
    timing->last_frame = now;
    timing->next_frame = now + frame_spacing(timing) - half_tick;
}

/* True if a frame is due but the link has no room for it. */
static bool draw(App *app, FrameTiming *timing)
{
    double now = clock_now();
    if (now < frame_time(app, timing))
        return false;
    if (!terminal_is_ready(app->terminal, app->needs_frame))
        return true;
    /* A picture is finished before the next is begun, or it would show two instants at once. */
    if (timing->is_partly_sent && !app->needs_frame)
        timing->is_partly_sent = !terminal_show(app->terminal, &app->view.surface).is_complete;
    else
        show_frame(app, timing, now);
    return false;
}

static double wake_time(const App *app, const FrameTiming *timing, bool is_held_back)
{
    double tick = app->motion.is_behind ? 0 : timing->next_tick;
    bool waits_for_tick = is_animated(app) && !app->needs_frame && !timing->is_partly_sent;
    double frame = is_held_back || waits_for_tick ? CLOCK_NEVER : frame_time(app, timing);
    double look = app->job.kind ? clock_now() + reading_interval : CLOCK_NEVER;
    return fmin(is_animated(app) ? fmin(tick, frame) : frame, look);
}

static void follow_job(App *app, FrameTiming *timing)
{
    Error error;
    if (!app->job.kind)
        return;
    timing->has_moved = timing->has_moved || clock_now() >= timing->last_frame + reading_interval;
    if (!job_collect(&app->job, app, &error))
        app_show_problem(app, "%s", error.message);
    app->needs_frame = app->needs_frame || !app->job.kind;
}

static void respond(App *app, PasteGuard *guard, const WaitResult *result)
{
    app->needs_frame = app->needs_frame || result->needs_frame;
    if (result->was_stopped)
        motion_sync_clock(app);
    dispatch_events(app, guard, &result->events, clock_now());
    app->must_quit = app->must_quit || result->has_ended;
    if (app->must_quit)
        return;
    if (result->must_suspend)
        viewing_suspend(app, false);
    loading_check_file(app, clock_now());
    live_renew_ghosts(app);
    browsing_tend(app);
}

void loop_run(App *app)
{
    FrameTiming timing = {.frame_interval = 1 / app->launch->frame_rate};
    PasteGuard guard = {0};
    WaitResult result;
    app->needs_frame = true;
    draw(app, &timing);
    motion_sync_clock(app);
    timing.next_tick = clock_now() + tick_spacing(&timing);
    while (!app->must_quit) {
        bool is_held_back = draw(app, &timing);
        terminal_wait(app->terminal, wake_time(app, &timing, is_held_back),
                      file_watch_descriptor(&app->watch), is_held_back, &result);
        respond(app, &guard, &result);
        if (!app->must_quit)
            follow_job(app, &timing);
        if (!app->must_quit)
            move_on(app, &timing);
        if (!app->must_quit)
            planning_tend(app);
    }
}
