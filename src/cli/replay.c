/* pendula replay: play a recording on screen. */
#include "cli/screen_options.h"
#include "cli/subcommand.h"

static bool run_replay(const Arguments *arguments, Error *error)
{
    Launch launch;
    if (!screen_options_read(arguments, &launch, error))
        return false;
    launch.trace = arguments->words[0];
    return launch_screen(&launch, error);
}

const Subcommand replay_subcommand = {.name = "replay",
                                      .operands = "TRACE",
                                      .summary = "Play a recording",
                                      .options = {screen_options},
                                      .run = run_replay};
