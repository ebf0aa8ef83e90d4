/* The options that describe a controller, and the request that they make. */
#ifndef PENDULA_CLI_CONTROL_OPTIONS_H
#define PENDULA_CLI_CONTROL_OPTIONS_H

#include "cli/arguments.h"
#include "control/design.h"
#include "outside/program.h"

extern const Option option_control, option_follow, option_goal, option_q, option_r, option_gain;
extern const Option option_inputs, option_limit, option_rate, option_delay;
extern const Option option_design, option_process_noise;

extern OptionList control_options; /* all of those, --observer and --seed */

/* The mode is CONTROL_OFF without --control, --follow or --controller. With --follow, the start
 * values that `setup` leaves at their defaults become the plan's. Free the request even if this
 * fails. */
bool control_options_read(const Arguments *arguments, Setup *setup, ControlRequest *request,
                          Error *error);

/* How a subcommand with no screen runs the command of --controller. */
UserProgramOptions control_options_program(const ControlRequest *request);

/* Reads --rate and --delay again, with another set-up's parameters. */
bool control_options_read_timing(const Arguments *arguments, const Setup *setup,
                                 ControlRequest *request, Error *error);

/* The option's list, with those of its repeats joined on; NULL if it is absent. */
const char *control_options_list(const Arguments *arguments, const Option *option, Arena *arena);

bool control_options_ask_for_controller(const Arguments *arguments);

/* For subcommands with no key that starts a controller later: refuses options that shape one when
 * none is asked for. */
bool control_options_check_used(const Arguments *arguments, const Setup *setup, Error *error);

#endif
