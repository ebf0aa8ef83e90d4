/* The options of the subcommands that open the screen. */
#ifndef PENDULA_CLI_SCREEN_OPTIONS_H
#define PENDULA_CLI_SCREEN_OPTIONS_H

#include "cli/arguments.h"
#include "tui/launch.h"

extern const Option option_glyphs;
extern OptionList screen_options;

/* Starts `launch` from its defaults. */
bool screen_options_read(const Arguments *arguments, Launch *launch, Error *error);

#endif
