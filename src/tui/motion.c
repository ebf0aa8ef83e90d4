#include "tui/motion.h"

#include "base/clock.h"
#include "tui/live.h"
#include "tui/replay.h"

/* In wall-clock seconds: the longest that a tick keeps keys waiting, the most that is made up after
 * a hiccup, and the span over which the achieved speed is measured. */
static const double time_slice = 0.03, longest_backlog = 0.5, lap_length = 0.5;

enum { LARGEST_BUDGET = 4096 };

static double position(const App *app)
{
    return app->player ? player_position(app->player) : sim_time(app_sim(app));
}

static bool follows_clock(const App *app)
{
    return !app->motion.paused && !app->is_dragging;
}

bool motion_is_active(const App *app)
{
    return follows_clock(app) || app->motion.is_behind;
}

void motion_anchor(App *app)
{
    Motion *motion = &app->motion;
    motion->target = position(app);
    motion->last_tick = motion->lap_start = clock_now();
    motion->lap_progress = motion->pace = 0;
    motion->is_behind = false;
}

/* The budget doubles from one step, since the cost of a step may be anything. */
static bool catch_up(App *app, double deadline)
{
    for (size_t budget = 1;; budget = budget < LARGEST_BUDGET ? 2 * budget : budget) {
        double target = app->motion.target;
        if (app->player ? replay_advance(app, target, budget) : live_advance(app, target, budget))
            return true;
        if (clock_now() > deadline)
            return false;
    }
}

static void measure_pace(Motion *motion, double progress, double now, bool lost_time)
{
    motion->lap_progress += progress;
    if (!motion->is_behind)
        motion->pace = 0;
    if (now - motion->lap_start < lap_length)
        return;
    /* A tiny floor, since 0 stands for keeping up. */
    if (lost_time)
        motion->pace = fmax(motion->lap_progress / (now - motion->lap_start), 1e-12);
    motion->lap_start = now;
    motion->lap_progress = 0;
}

void motion_tick(App *app, double now)
{
    Motion *motion = &app->motion;
    live_renew_ghosts(app);
    double before = position(app);
    bool lost_time = false;
    if (follows_clock(app)) {
        motion->target += motion->speed * fmax(now - motion->last_tick, 0);
        double furthest = before + motion->speed * longest_backlog;
        /* A replay stands still between rows, however far apart they are. */
        lost_time = motion->target > furthest && (motion->is_behind || !app->player);
        motion->target = lost_time ? furthest : motion->target;
    }
    motion->last_tick = now;
    motion->is_behind = !catch_up(app, now + time_slice);
    measure_pace(motion, position(app) - before, now, lost_time);
    app_refresh(app);
    if (app->must_quit)
        return;
    app_observe(app, app->row);
    ghosts_measure(&app->ghosts, app->model, app->row);
    app->has_news = app->has_news || !motion_is_active(app);
}

void motion_toggle_pause(App *app, int unused)
{
    (void)unused;
    app_clear_failure(app);
    app->motion.paused = !app->motion.paused;
    if (app->player && !app->motion.paused && replay_is_at_end(app))
        replay_seek_end(app, -1);
    motion_anchor(app);
}

void motion_step(App *app, int unused)
{
    (void)unused;
    Motion *motion = &app->motion;
    if (!motion->paused || !motion->is_behind)
        motion_anchor(app);
    motion->paused = true;
    if (app->player) {
        replay_step(app, 1);
        return;
    }
    const double rounding = 1e-6;
    motion->target = (floor(motion->target / ROW_INTERVAL + rounding) + 1) / (1 / ROW_INTERVAL);
    motion_tick(app, clock_now());
}

void motion_change_speed(App *app, int direction)
{
    double speed = ldexp(app->motion.speed, direction);
    /* From any speed, the way back passes through real time. */
    if ((speed - 1) * (app->motion.speed - 1) < 0)
        speed = 1;
    app->motion.speed = fmin(fmax(speed, LAUNCH_SLOWEST), LAUNCH_FASTEST);
    motion_anchor(app);
}
