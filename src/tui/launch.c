#include "tui/launch.h"

#include <signal.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "control/design.h"
#include "term/ending.h"
#include "tui/bindings.h"
#include "tui/browsing.h"
#include "tui/charting.h"
#include "tui/live.h"
#include "tui/loop.h"
#include "tui/own_controller.h"
#include "tui/recording.h"
#include "tui/replay.h"
#include "tui/steering.h"
#include "tui/viewing.h"

static bool start_live(App *app, Error *error)
{
    const Launch *launch = app->launch;
    if (!own_controller_open(app, error))
        return false;
    SessionOptions options = live_session_options(app);
    if (!model_list_init(&app->models, launch->setup, error))
        return false;
    app->session = session_create(launch->setup, &options, error);
    if (!app->session)
        return false;
    app->feed = &live_feed;
    app_refresh(app);
    live_note_assembly(app);
    if (!app->must_quit && control_is_needed(&launch->control, launch->setup) &&
        !steering_engage(app, launch->control.mode, error))
        return false;
    app_clear_history(app);
    for (size_t i = 0; app->overlay.is_marked && i < launch->marked_count; i++)
        app->overlay.is_marked[launch->marked[i]] = true;
    app->plotter.was_asked_for = launch->data != NULL;
    if (launch->setup->model->description.source.path)
        file_watch_start(&app->watch, launch->setup->model->description.source.path);
    if (launch->ghost_count > 0 && !app->must_quit) {
        app->ghosts.kind = GHOSTS_TWINS;
        app->plotter.kind = PLOT_GHOSTS;
        return ghosts_spawn(&app->ghosts, session_sim(app->session), app->row, launch, error);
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
    return charting_start(app, error) && terminal_check(error);
}

static bool run_on_terminal(App *app, Error *error)
{
    const Launch *launch = app->launch;
    Charset charset = terminal_charset(app->terminal);
    Glyphs preferred = charset.has_braille ? GLYPHS_BRAILLE : GLYPHS_ASCII;
    app->view.glyphs = launch->has_glyphs && charset.has_unicode ? launch->glyphs : preferred;
    if (launch->record && !recording_start(app, launch->record, launch->replace_record, error))
        return false;
    loop_run(app);
    job_abandon(&app->job);
    browsing_end(app);
    if (app->session && !session_stop_recording(app->session, error))
        return false;
    *error = app->fatal;
    return error->kind == ERROR_NONE;
}

static void print_exit_messages(App *app)
{
    if (app->recordings.data) {
        utf8_make_printable(app->recordings.data);
        fputs(app->recordings.data, stderr);
    }
    if (app->exit_message.length > 0)
        puts(app->exit_message.data);
    fflush(stdout);
}

/* A letter that other keys follow may be part of some text, and so may one at the prompt. */
static bool quits_stall(const void *context, Key key, bool is_last, bool is_prompted)
{
    const App *app = context;
    const Stroke *stroke = bindings_find(key, WHEN_EITHER);
    if (!stroke || stroke->act != viewing_quit)
        return false;
    const bool takes_text = app->prompt.is_open || app->gallery.filter.is_open;
    return !key_is_character(key) || (is_last && (is_prompted || !takes_text));
}

static void leave_stall(void *context, int signal_number)
{
    App *app = context;
    if (app->session)
        session_abandon_recording(app->session);
    print_exit_messages(app);
    ending_force(signal_number);
}

bool launch_screen(const Launch *launch, Error *error)
{
    App *app = calloc(1, sizeof *app);
    if (!app)
        return error_no_memory(error);
    app->launch = launch;
    Palette palette = style_palette();
    if (prepare(app, error))
        app->terminal = terminal_open(launch->use_mouse, 1 / launch->frame_rate, &palette,
                                      (StallPolicy){quits_stall, leave_stall, app}, error);
    bool has_run = app->terminal && run_on_terminal(app, error);
    int ending_signal = app->terminal ? terminal_close(app->terminal) : 0;
    print_exit_messages(app);
    app_free(app);
    free(app);
    if (ending_signal && has_run)
        raise(ending_signal);
    return has_run;
}
