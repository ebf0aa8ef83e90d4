/* pendula and pendula replay: the two commands that open the screen. */
#include "cli/control_options.h"
#include "cli/data_options.h"
#include "cli/fit_options.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/subcommand.h"
#include "tui/launch.h"
#include "tui/plotter.h"

static const Option option_fps = {"--fps", "N", "the most frames a second (30)", OPTION_PLAIN,
                                  GROUP_SCREEN};
static const Option option_no_mouse = {"--no-mouse", NULL, "leave the mouse to the terminal",
                                       OPTION_PLAIN, GROUP_SCREEN};
static const Option option_paused = {"--paused", NULL, "start paused", OPTION_PLAIN, GROUP_SCREEN};
static const Option option_speed = {"--speed", "X", "simulated seconds for each real one (1)",
                                    OPTION_PLAIN, GROUP_SCREEN};
static const Option option_chart = {"--chart", "X:Y,...", "the columns to chart", OPTION_PLAIN,
                                    GROUP_CHART};
static const Option option_chart_kind = {"--chart-kind", "KIND",
                                         "time, phase, energy, section, spectrum, potential, none",
                                         OPTION_PLAIN, GROUP_CHART};
static const Option option_live_section = {"--section", "EXPR", "chart where it rises through zero",
                                           OPTION_PLAIN, GROUP_CHART};

static OptionList screen_options = {&option_glyphs,     &option_fps,          &option_no_mouse,
                                    &option_paused,     &option_speed,        &option_chart,
                                    &option_chart_kind, &option_live_section, NULL};

static const Option option_ghosts = {"--ghosts", "N", "start with this many nudged twins",
                                     OPTION_PLAIN, GROUP_SCREEN};
static const Option option_nudge = {"--nudge", "SIZE", "how far apart the twins start (0.001)",
                                    OPTION_PLAIN, GROUP_SCREEN};

static OptionList live_options = {&option_ghosts, &option_nudge, &option_record, &option_force,
                                  NULL};

static bool read_screen_options(const Arguments *arguments, Launch *launch, Error *error)
{
    const double fewest_frames = 0.1, most_frames = 240;
    const char *glyphs = arguments_value(arguments, &option_glyphs);
    *launch = (Launch){.has_glyphs = glyphs != NULL,
                       .frame_rate = LAUNCH_FRAME_RATE,
                       .speed = 1,
                       .use_mouse = !arguments_has(arguments, &option_no_mouse),
                       .paused = arguments_has(arguments, &option_paused),
                       .chart = arguments_value(arguments, &option_chart),
                       .section = arguments_value(arguments, &option_live_section),
                       .chart_kind = SIZE_MAX,
                       .nudge = LAUNCH_NUDGE};
    return (!glyphs || glyphs_find(glyphs, &launch->glyphs, error)) &&
           arguments_choice(arguments, &option_chart_kind, plot_kind_names, &launch->chart_kind,
                            error) &&
           arguments_number(arguments, &option_fps, ANY_NUMBER, &launch->frame_rate, error) &&
           arguments_check_range(&option_fps, launch->frame_rate, fewest_frames, most_frames,
                                 error) &&
           arguments_number(arguments, &option_speed, ANY_NUMBER, &launch->speed, error) &&
           arguments_check_range(&option_speed, launch->speed, LAUNCH_SLOWEST, LAUNCH_FASTEST,
                                 error);
}

static bool read_live_options(const Arguments *arguments, Launch *launch, Error *error)
{
    launch->record = arguments_value(arguments, &option_record);
    launch->replace_record = arguments_has(arguments, &option_force);
    /* Compiling would freeze the picture for a moment, so it is done only on request. */
    return arguments_count(arguments, &option_ghosts, 0, LAUNCH_MAX_GHOSTS, &launch->ghost_count,
                           error) &&
           arguments_number(arguments, &option_nudge, POSITIVE, &launch->nudge, error) &&
           (!arguments_has(arguments, &option_engine) ||
            options_read_engine(arguments, &launch->compiler, error));
}

static OptionList measured_options = {&option_from, &option_time, &option_fit, NULL};

static bool is_among(const Option *option, const Option *const *list)
{
    while (*list && *list != option)
        list++;
    return *list != NULL;
}

static bool read_data(const Arguments *arguments, Setup *setup, Measurements *data, Arena *arena,
                      Launch *launch, Error *error)
{
    const char **words = ARENA_NEW(arena, const char *, 2 * arguments->given_count + 1);
    size_t *marked = ARENA_NEW(arena, size_t, setup->model->description.parameter_count);
    if (arena->failed)
        return error_no_memory(error);
    launch->data_words = words;
    const bool has_data = arguments_has(arguments, &option_data);
    for (const GivenOption *given = arguments->given;
         given < arguments->given + arguments->given_count; given++) {
        if (!is_among(given->option, data_options) && !is_among(given->option, measured_options))
            continue;
        if (!has_data)
            return error_set(
                error, ERROR_INPUT, "on the screen, %s needs --data FILE%s", given->option->name,
                given->option == &option_time ? "; `pendula run` simulates for a set time" : "");
        *words++ = given->option->name;
        *words++ = given->value;
    }
    launch->data = has_data ? data : NULL;
    launch->marked = marked;
    return fit_options_read(arguments, setup, marked, &launch->marked_count, error) &&
           data_options_drive(arguments, setup, data, NULL, error);
}

static bool run_interactive(const Arguments *arguments, Error *error)
{
    Launch launch;
    if (!read_screen_options(arguments, &launch, error))
        return false;
    Setup *setup = options_read_setup(arguments, error);
    launch.setup = setup;
    Measurements data = {0};
    Arena arena = {0};
    bool has_run = setup && read_live_options(arguments, &launch, error) &&
                   read_data(arguments, setup, &data, &arena, &launch, error) &&
                   control_options_read(arguments, setup, &launch.control, error) &&
                   launch_screen(&launch, error);
    control_request_free(&launch.control);
    measurements_free(&data);
    arena_free(&arena);
    setup_destroy(setup);
    return has_run;
}

const Subcommand interactive_subcommand = {
    .name = "",
    .operands = "[MODEL] [SETTING...]",
    .summary = "Simulate a mechanical system from its Lagrangian, live in the terminal",
    .options = {model_options, integration_options, screen_options, live_options, data_options,
                measured_options, control_options},
    .run = run_interactive};

static bool run_replay(const Arguments *arguments, Error *error)
{
    Launch launch;
    if (!read_screen_options(arguments, &launch, error))
        return false;
    launch.trace = arguments->words[0];
    return launch_screen(&launch, error);
}

const Subcommand replay_subcommand = {.name = "replay",
                                      .operands = "TRACE",
                                      .summary = "Play a recording",
                                      .page = "pendula-screen(7)",
                                      .group = COMMANDS_RECORDINGS,
                                      .options = {screen_options},
                                      .run = run_replay};
