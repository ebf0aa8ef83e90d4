#include "tui/replay.h"

#include "base/clock.h"
#include "tui/live.h"
#include "tui/motion.h"
#include "tui/steering.h"

static void take_up_segment(App *app)
{
    app->segment = player_status(app->player).segment;
    app_refresh(app);
    app_clear_history(app);
}

static void on_row(void *context, const double *row)
{
    App *app = context;
    if (player_status(app->player).segment != app->segment || app_setup(app)->model != app->model)
        take_up_segment(app);
    else
        app_observe(app, row);
}

static void on_event(void *context, const PlayedEvent *event)
{
    App *app = context;
    if (event->kind == PLAYED_COMMAND)
        app_observe_command(app, event->command);
    if (event->kind == PLAYED_NOTICE)
        app_flash(app, &event->notice);
    else
        app_note(app, "%.2f s: %s", event->time, event->description);
}

static void note_end(App *app)
{
    app->motion.paused = true;
    app_note(app, "the recording %s; Enter goes on live",
             player_status(app->player).ends_early ? "ends early, here" : "ends here");
}

static bool advance(App *app, double position, size_t step_budget)
{
    /* Rows may be sparse, so a call that passes none must not count as falling behind. */
    const double seconds_per_step = 0.01;
    double from = player_status(app->player).position;
    double reach = fmin(position, from + seconds_per_step * (double)step_budget);
    PlayerListener listener = {on_row, on_event, app};
    Error error;
    bool is_sound = player_play(app->player, reach, &listener, &error);
    if (is_sound && player_status(app->player).position == from && reach < position) {
        reach = position;
        is_sound = player_play(app->player, reach, &listener, &error);
    }
    if (!is_sound)
        app_fail(app, &error);
    else if (player_status(app->player).position >= player_status(app->player).duration)
        note_end(app);
    return reach >= position || app->motion.paused;
}

/* Drift is measured from the first row of the segment. */
static bool find_baseline(App *app, double *baseline, Error *error)
{
    Player *player = app->player;
    const PlayerStatus here = player_status(player);
    if (!player_seek(player, player_segment_position(player, here.segment), error))
        return false;
    const PlayerStatus first = player_status(player);
    Columns columns = columns_of(first.setup->model);
    *baseline = column_balance(&columns, first.row);
    return player_seek(player, here.position, error);
}

/* Plays up to `position` from a little earlier, to fill the chart and the trail. A dense recording
 * gets a shorter run-up, judged from how long the first piece takes. */
static bool run_up(App *app, double position, Error *error)
{
    const double first_piece = 0.01, time_allowed = 0.03;
    Player *player = app->player;
    PlayerListener listener = {.on_row = on_row, .context = app};
    double earliest = player_segment_position(player, player_status(player).segment);
    double from = fmax(earliest, position - PLOTTER_SWEEP);
    if (!player_seek(player, from, error))
        return false;
    double began = clock_now();
    if (!player_play(player, from + first_piece * (position - from), &(PlayerListener){0}, error))
        return false;
    double affordable = fmin(1, time_allowed * first_piece / (clock_now() - began));
    if (!player_seek(player, position - affordable * (position - from), error))
        return false;
    take_up_segment(app);
    return player_play(player, position, &listener, error);
}

/* A section needs all the rows that it has not yet seen. False if they are not played in good time,
 * or there is no need. */
static bool fill_section(App *app, double position)
{
    const double time_allowed = 0.25, piece = 1;
    Player *player = app->player;
    const PlayerStatus goal = player_status(player);
    if (app->plotter.kind != PLOT_SECTION || goal.controller)
        return false;
    const double unseen = fmax(goal.row[0] - app->plotter.retraced_until, PLOTTER_SWEEP);
    const double deadline = clock_now() + time_allowed;
    double reach = fmax(player_segment_position(player, goal.segment), position - unseen);
    Error ignored;
    if (!player_seek(player, reach, &ignored))
        return false;
    take_up_segment(app);
    while (reach < position && clock_now() < deadline) {
        reach = fmin(reach + piece, position);
        if (!player_play(player, reach, &(PlayerListener){.on_row = on_row, .context = app},
                         &ignored))
            return false;
    }
    if (reach < position)
        app_note(app, "the section lacks the points after %.0f s, until they are played",
                 player_status(player).row[0]);
    return reach >= position;
}

static bool fill_charts(App *app, double position, Error *error)
{
    if (player_status(app->player).segment != app->segment)
        plotter_restart_section(&app->plotter);
    return fill_section(app, position) ||
           (player_seek(app->player, position, error) && run_up(app, position, error));
}

static void settle(App *app, bool is_sound, const Error *error)
{
    if (!is_sound)
        app_fail(app, error);
    app_refresh(app);
    if (!app->must_quit)
        app_observe(app, app->row);
    motion_sync_clock(app);
}

static void seek(App *app, double position)
{
    Error error;
    double baseline = 0;
    position = fmin(fmax(position, 0), player_status(app->player).duration);
    bool is_sound = player_seek(app->player, position, &error) &&
                    find_baseline(app, &baseline, &error) && fill_charts(app, position, &error);
    app->energy_range.baseline = baseline;
    settle(app, is_sound, &error);
    app->motion.target = position;
}

void replay_seek_by(App *app, int seconds)
{
    /* So that whole seconds from a row land on a row, despite rounding. */
    const double margin = 1e-9;
    seek(app, app->motion.target + seconds + margin);
}

void replay_seek_end(App *app, int direction)
{
    seek(app, direction < 0 ? 0 : player_status(app->player).duration);
}

void replay_seek_segment(App *app, int direction)
{
    const PlayerStatus now = player_status(app->player);
    size_t count = now.segment_count;
    size_t segment = (now.segment - 1 + (direction > 0 ? 1 : count - 1)) % count + 1;
    seek(app, player_segment_position(app->player, segment));
}

void replay_step(App *app, int direction)
{
    Error error;
    app->motion.paused = true;
    bool is_sound = direction > 0
                        ? player_step(app->player, &(PlayerListener){on_row, on_event, app}, &error)
                        : player_step_back(app->player, &error);
    if (is_sound && player_status(app->player).segment != app->segment)
        seek(app, player_status(app->player).position);
    settle(app, is_sound, &error);
}

static void step(App *app)
{
    replay_step(app, 1);
}

static const Setup *present_setup(const App *app)
{
    return player_status(app->player).setup;
}

static FeedStatus present_status(const App *app)
{
    const PlayerStatus now = player_status(app->player);
    return (FeedStatus){.position = now.position,
                        .duration = now.duration,
                        .segment = now.segment,
                        .segment_count = now.segment_count,
                        .impacts = now.impacts,
                        .method = now.method,
                        .file = app->launch->trace,
                        .controller = now.controller};
}

static const double *present_row(App *app, Error *error)
{
    (void)error;
    return player_status(app->player).row;
}

/* A stuck velocity is exactly 0, and a load is usually an output, so a row tells both. */
static FrictionState present_friction(const App *app, size_t index, double *load)
{
    const Description *description = &app->model->description;
    const Friction *friction = &description->frictions[index];
    for (size_t i = 0; i < description->output_count; i++) {
        if (description->outputs[i].value == friction->load)
            *load = app->row[app->columns.outputs + i];
    }
    if (!friction_is_on(app->model->graph, friction, app_setup(app)->parameters))
        return FRICTION_ABSENT;
    size_t velocity = app->columns.state + description->coordinate_count + friction->coordinate;
    return app->row[velocity] == 0 ? FRICTION_STUCK : FRICTION_SLIDING;
}

static const Feed replay_feed = {.waits_between_rows = true,
                                 .moving_word = "playing",
                                 .file_tag = {" REPLAY ", STYLE_SELECTED, 6},
                                 .setup = present_setup,
                                 .status = present_status,
                                 .row = present_row,
                                 .friction = present_friction,
                                 .advance = advance,
                                 .step = step,
                                 .seek = seek};

bool replay_open(App *app, const char *path, Error *error)
{
    app->player = player_open(path, error);
    if (!app->player)
        return false;
    app->feed = &replay_feed;
    take_up_segment(app);
    if (player_status(app->player).ends_early)
        app_note(app, "this recording ends early: it was cut short");
    return true;
}

void replay_take_over(App *app)
{
    Checkpoint checkpoint = {0};
    SessionOptions options = live_session_options(app);
    Error error;
    if (player_checkpoint(app->player, &checkpoint, &error) &&
        model_list_init(&app->models, checkpoint.setup, &error))
        app->session = session_restore(&checkpoint, &options, &error);
    checkpoint_free(&checkpoint);
    if (!app->session) {
        model_list_free(&app->models);
        app_complain(app, &error);
        return;
    }
    player_close(app->player);
    app->player = NULL;
    app->feed = &live_feed;
    app->motion.paused = false;
    app_refresh(app);
    motion_sync_clock(app);
    const bool had_program = steering_mode(app) == CONTROL_OUTSIDE;
    if (had_program && !steering_engage(app, CONTROL_OFF, &error))
        app_complain(app, &error);
    else
        app_note(app, "live from %.2f s%s", app->row[0],
                 had_program ? ", without its controller: a trace runs no command" : "");
}
