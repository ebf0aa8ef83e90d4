#include "tui/motion.h"

#include "base/clock.h"

/* In wall-clock seconds: the longest that a tick keeps keys waiting, the most that is made up after
 * a hiccup, and the span over which the achieved speed is measured. */
static const double time_slice = 0.03, longest_backlog = 0.5, lap_length = 0.5;

enum { MAX_BUDGET = 4096 };

static bool follows_clock(const App *app)
{
    return !app->motion.paused && !app->is_dragging && !planning_holds_time(&app->planning);
}

bool motion_is_active(const App *app)
{
    return follows_clock(app) || app->motion.is_behind;
}

void motion_sync_clock(App *app)
{
    Motion *motion = &app->motion;
    motion->target = app->feed->status(app).position;
    motion->last_tick = motion->lap_start = clock_now();
    motion->lap_progress = motion->achieved_speed = 0;
    motion->is_behind = motion->is_hurrying = false;
}

void motion_hurry_to(App *app, double position)
{
    Motion *motion = &app->motion;
    motion->target = fmax(motion->target, position);
    motion->is_behind = motion->is_hurrying = true;
}

/* The budget doubles from one step, since the cost of a step may be anything. */
static bool catch_up(App *app, double deadline)
{
    for (size_t budget = 1;; budget = budget < MAX_BUDGET ? 2 * budget : budget) {
        if (app->feed->advance(app, app->motion.target, budget))
            return true;
        if (clock_now() > deadline)
            return false;
    }
}

static void measure_speed(Motion *motion, double progress, double now, bool lost_time)
{
    motion->lap_progress += progress;
    if (!motion->is_behind)
        motion->achieved_speed = 0;
    if (now - motion->lap_start < lap_length)
        return;
    /* A tiny floor, since 0 stands for keeping up. */
    if (lost_time)
        motion->achieved_speed = fmax(motion->lap_progress / (now - motion->lap_start), 1e-12);
    motion->lap_start = now;
    motion->lap_progress = 0;
}

void motion_tick(App *app, double now)
{
    Motion *motion = &app->motion;
    double before = app->feed->status(app).position;
    bool lost_time = false;
    if (follows_clock(app) && !motion->is_hurrying) {
        motion->target += motion->speed * fmax(now - motion->last_tick, 0);
        double furthest = before + motion->speed * longest_backlog;
        lost_time =
            motion->target > furthest && (motion->is_behind || !app->feed->waits_between_rows);
        motion->target = lost_time ? furthest : motion->target;
    }
    motion->last_tick = now;
    motion->is_behind = !catch_up(app, now + time_slice);
    motion->is_hurrying = motion->is_hurrying && motion->is_behind;
    measure_speed(motion, app->feed->status(app).position - before, now, lost_time);
    app_refresh(app);
    if (app->must_quit)
        return;
    app_observe(app, app->row);
    ghosts_measure(&app->ghosts, app->model, app->row);
    app->needs_frame = app->needs_frame || !motion_is_active(app);
}

void motion_toggle_pause(App *app)
{
    app_clear_failure(app);
    app->motion.paused = !app->motion.paused;
    FeedStatus status = app->feed->status(app);
    if (!app->motion.paused && status.position >= status.duration)
        app->feed->seek(app, 0);
    motion_sync_clock(app);
}

void motion_step(App *app)
{
    Motion *motion = &app->motion;
    if (!motion->paused || !motion->is_behind)
        motion_sync_clock(app);
    motion->paused = true;
    app->feed->step(app);
}

void motion_change_speed(App *app, int direction)
{
    double speed = ldexp(app->motion.speed, direction);
    /* From any speed, the way back passes through real time. */
    if ((speed - 1) * (app->motion.speed - 1) < 0)
        speed = 1;
    app->motion.speed = fmin(fmax(speed, LAUNCH_SLOWEST), LAUNCH_FASTEST);
    motion_sync_clock(app);
}
