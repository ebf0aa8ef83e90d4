/* pendula: the interactive simulator. */
#include "cli/control_options.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/screen_options.h"
#include "cli/subcommand.h"

static const Option option_ghosts = {"--ghosts", "N", "start with this many nudged twins", false};
static const Option option_nudge = {"--nudge", "SIZE", "how far apart the twins start (0.001)",
                                    false};

static OptionList live_options = {&option_ghosts, &option_nudge, &option_record, &option_force,
                                  NULL};

static bool read_live_options(const Arguments *arguments, Launch *launch, Error *error)
{
    launch->record = arguments_value(arguments, &option_record);
    launch->replace_record = arguments_has(arguments, &option_force);
    /* Compiling would freeze the picture for a moment, so it is done only on request. */
    return arguments_count(arguments, &option_ghosts, 0, LAUNCH_MAX_GHOSTS, &launch->ghost_count,
                           error) &&
           arguments_number(arguments, &option_nudge, POSITIVE, &launch->nudge, error) &&
           (!arguments_has(arguments, &option_engine) ||
            options_read_engine(arguments, &launch->compiler, error)) &&
           output_check(arguments, &option_record, error);
}

static bool run_interactive(const Arguments *arguments, Error *error)
{
    Launch launch;
    if (!screen_options_read(arguments, &launch, error))
        return false;
    Setup *setup = options_read_setup(arguments, error);
    launch.setup = setup;
    bool has_run = setup && read_live_options(arguments, &launch, error) &&
                   control_options_read(arguments, setup, &launch.control, error) &&
                   launch_screen(&launch, error);
    control_request_free(&launch.control);
    setup_destroy(setup);
    return has_run;
}

const Subcommand interactive_subcommand = {
    .name = "",
    .operands = "[MODEL] [SETTING...]",
    .summary = "The interactive simulator",
    .options = {model_options, integration_options, screen_options, live_options, control_options},
    .run = run_interactive};
