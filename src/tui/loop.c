#include "tui/loop.h"

#include "base/clock.h"
#include "tui/dispatch.h"
#include "tui/frame.h"
#include "tui/live.h"
#include "tui/loading.h"
#include "tui/motion.h"
#include "tui/viewing.h"

/* However few the frames, the physics and the recording keep up this often. */
static const double longest_tick = 0.2;
/* The least time between frames that answer input, so that a held key or a drag cannot flood. */
static const double shortest_frame = 1.0 / 60;
/* Figures cannot be read any faster, and they and the charts cost many bytes. */
static const double reading_interval = 0.1;
/* At 30 frames a second this keeps an 80 x 24 screen under 12,000 bytes a second. A busier picture
 * first has its figures redrawn less often, and then its frames spaced out, up to a point. */
static const double frame_allowance = 365, allowance_cells = 80 * 24, longest_stretch = 1.5;

typedef struct {
    double frame_interval; /* as asked for */
    double load;           /* the recent bytes in a frame, as a share of the allowance */
    double next_tick, next_frame, last_frame, last_readings;
    bool has_moved; /* since the last frame */
    bool is_partly_sent;
} Rhythm;

static double frame_spacing(const Rhythm *rhythm)
{
    return rhythm->frame_interval * fmin(fmax(rhythm->load, 1), longest_stretch);
}

static double tick_spacing(const Rhythm *rhythm)
{
    return fmin(frame_spacing(rhythm), longest_tick);
}

/* Ticks keep their beat, but missed ones are not made up for. */
static void move_on(App *app, Rhythm *rhythm)
{
    double now = clock_now();
    if (!motion_is_active(app) || (now < rhythm->next_tick && !app->motion.is_behind))
        return;
    motion_tick(app, now);
    rhythm->has_moved = true;
    if (now >= rhythm->next_tick)
        rhythm->next_tick += tick_spacing(rhythm);
    if (now >= rhythm->next_tick)
        rhythm->next_tick = now + tick_spacing(rhythm);
    /* While paused a note stays, since clearing it would take a wake-up. */
    if (now >= app->note.expiry)
        text_clear(&app->note.text);
}

static double frame_time(const App *app, const Rhythm *rhythm)
{
    if (app->has_news)
        return rhythm->last_frame + fmin(shortest_frame, rhythm->frame_interval);
    if (rhythm->is_partly_sent)
        return 0;
    return rhythm->has_moved ? rhythm->next_frame : CLOCK_NEVER;
}

/* Frames fall on ticks, so whatever is due within half a tick counts as due now. */
static void show_frame(App *app, Rhythm *rhythm, double now)
{
    const double nearly_full = 0.9, smoothing = 0.1;
    double slack = tick_spacing(rhythm) / 2;
    double interval = reading_interval * (rhythm->load > nearly_full ? 2 : 1);
    bool takes_readings = app->has_news || now + slack >= rhythm->last_readings + interval;
    Rect area = terminal_area(app->terminal);
    frame_compose(app, area, takes_readings);
    Shipment shipment = terminal_show(app->terminal, &app->view.surface);
    rhythm->is_partly_sent = !shipment.is_complete;

    double allowance = frame_allowance * fmax(area.width * area.height / allowance_cells, 1);
    if (!app->has_news)
        rhythm->load += smoothing * ((double)shipment.bytes / allowance - rhythm->load);
    app->has_news = rhythm->has_moved = false;
    rhythm->last_readings = takes_readings ? now : rhythm->last_readings;
    rhythm->last_frame = now;
    rhythm->next_frame = now + frame_spacing(rhythm) - slack;
}

/* True if a frame is due but the link has no room for it. */
static bool draw(App *app, Rhythm *rhythm)
{
    double now = clock_now();
    if (now < frame_time(app, rhythm))
        return false;
    if (!terminal_is_ready(app->terminal, app->has_news))
        return true;
    /* A picture is finished before the next is begun, or it would show two instants at once. */
    if (rhythm->is_partly_sent && !app->has_news)
        rhythm->is_partly_sent = !terminal_show(app->terminal, &app->view.surface).is_complete;
    else
        show_frame(app, rhythm, now);
    return false;
}

static double wake_time(const App *app, const Rhythm *rhythm, bool is_held_back)
{
    double tick = app->motion.is_behind ? 0 : rhythm->next_tick;
    bool waits_for_tick = motion_is_active(app) && !app->has_news && !rhythm->is_partly_sent;
    double frame = is_held_back || waits_for_tick ? CLOCK_NEVER : frame_time(app, rhythm);
    return motion_is_active(app) ? fmin(tick, frame) : frame;
}

static void respond(App *app, const Wakening *wakening)
{
    app->has_news = app->has_news || wakening->needs_frame;
    if (wakening->was_stopped)
        motion_anchor(app);
    dispatch_events(app, &wakening->events, clock_now());
    app->must_quit = app->must_quit || wakening->has_ended;
    if (app->must_quit)
        return;
    if (wakening->must_suspend)
        viewing_suspend(app, false);
    switching_check_file(app, clock_now());
    live_renew_ghosts(app);
}

void loop_run(App *app)
{
    Rhythm rhythm = {.frame_interval = 1 / app->launch->frame_rate};
    Wakening wakening;
    app->has_news = true;
    draw(app, &rhythm);
    motion_anchor(app);
    rhythm.next_tick = clock_now() + tick_spacing(&rhythm);
    while (!app->must_quit) {
        bool is_held_back = draw(app, &rhythm);
        terminal_wait(app->terminal, wake_time(app, &rhythm, is_held_back),
                      file_watch_descriptor(&app->watch), is_held_back, &wakening);
        respond(app, &wakening);
        if (!app->must_quit)
            move_on(app, &rhythm);
    }
}
