#include "cli/control_options.h"

#include <string.h>

#include "cli/options.h"
#include "cli/output.h"
#include "cli/seed_option.h"
#include "sim/controller_data.h"

const Option option_control = {"--control", "balance|swingup", "run a controller", OPTION_PLAIN,
                               GROUP_CONTROL};
const Option option_follow = {"--follow", "PLAN", "track a plan, then balance at its end",
                              OPTION_READS, GROUP_CONTROL};
static const Option option_controller = {"--controller", "COMMAND",
                                         "run your own program as the controller", OPTION_PLAIN,
                                         GROUP_CONTROL};
const Option option_goal = {"--goal", "NAME=VALUE,...",
                            "change the model's goal; in a run it may use t", OPTION_REPEATS,
                            GROUP_GOAL};
const Option option_q = {"--q", "Q1,Q2,...", "weights of the state's errors (ones)", OPTION_PLAIN,
                         GROUP_CONTROL};
const Option option_r = {"--r", "R1,...", "weights of the inputs (ones)", OPTION_PLAIN,
                         GROUP_CONTROL};
const Option option_gain = {"--gain", "FILE", "balance with this gain, as from lqr --csv",
                            OPTION_READS, GROUP_CONTROL};
const Option option_inputs = {"--inputs", "A,B", "use only these inputs", OPTION_PLAIN, GROUP_GOAL};
const Option option_limit = {"--limit", "NAME=LOW:HIGH",
                             "bound an input, or a plan's state or output", OPTION_REPEATS,
                             GROUP_GOAL};
const Option option_rate = {"--rate", "HZ", "the sampling rate; a running controller has 1000",
                            OPTION_PLAIN, GROUP_CONTROL};
const Option option_delay = {"--delay", "TICKS", "delay the controller's output (0)", OPTION_PLAIN,
                             GROUP_CONTROL};
const Option option_design = {"--design", "NAME=VALUE,...",
                              "design for these values, not the plant's", OPTION_REPEATS,
                              GROUP_NOISE};
const Option option_process_noise = {
    "--process-noise", "FACTOR", "scale the observer's process noise, or set it as NAME=SIGMA,...",
    OPTION_PLAIN, GROUP_NOISE};

OptionList control_options = {&option_control,    &option_follow,
                              &option_controller, &option_goal,
                              &option_q,          &option_r,
                              &option_gain,       &option_inputs,
                              &option_limit,      &option_rate,
                              &option_delay,      &option_design,
                              &option_observer,   &option_process_noise,
                              &option_seed,       NULL};

const char *control_options_list(const Arguments *arguments, const Option *option, Arena *arena)
{
    if (!arguments_has(arguments, option))
        return NULL;
    if (!(option->traits & OPTION_REPEATS))
        return arena_copy_string(arena, arguments_value(arguments, option));
    Text joined = {0};
    for (size_t n = 0; arguments_nth(arguments, option, n); n++)
        text_format(&joined, "%s%s", n ? "," : "", arguments_nth(arguments, option, n));
    arena->failed |= joined.failed;
    const char *list = arena_copy_string(arena, text_string(&joined));
    text_free(&joined);
    return list;
}

static bool read_mode(const Arguments *arguments, ControlMode *mode, Error *error)
{
    static const char *const names[] = {"off", "balance", "swingup", NULL};
    size_t choice = CONTROL_OFF;
    if (!arguments_choice(arguments, &option_control, names, &choice, error))
        return false;
    *mode = (ControlMode)choice;
    if (!arguments_has(arguments, &option_follow))
        return true;
    *mode = CONTROL_FOLLOW;
    return !arguments_has(arguments, &option_control) ||
           error_set(error, ERROR_INPUT, "give --control or --follow, not both");
}

static bool read_command(const Arguments *arguments, ControlRequest *request, Error *error)
{
    static OptionList built_in_only = {&option_control, &option_follow,   &option_goal,
                                       &option_q,       &option_r,        &option_gain,
                                       &option_design,  &option_observer, NULL};
    request->command = arguments_value(arguments, &option_controller);
    if (!request->command)
        return true;
    request->mode = CONTROL_OUTSIDE;
    if (!arguments_refuse_any(arguments, built_in_only,
                              "is for the built-in controllers, so it cannot go with --controller",
                              error))
        return false;
    return request->command[strspn(request->command, " \t\n")] ||
           error_set(error, ERROR_INPUT, "--controller needs a command, as in 'python3 mine.py'");
}

static void print_message(void *context, const char *line)
{
    (void)context;
    output_message("%s", line);
}

UserProgramOptions control_options_program(const ControlRequest *request)
{
    return (UserProgramOptions){.command = request->command,
                                .max_silence = PROGRAM_MAX_SILENCE,
                                .patience = 0.05,
                                .grace = 2,
                                .on_message = print_message};
}

bool control_options_read_timing(const Arguments *arguments, const Setup *setup,
                                 ControlRequest *request, Error *error)
{
    Arguments scoped = *arguments;
    scoped.scope = setup;
    return arguments_number(&scoped, &option_rate, POSITIVE, &request->rate, error) &&
           (request->rate == 0 ||
            arguments_check_range(&option_rate, request->rate, CONTROLLER_MIN_RATE,
                                  CONTROLLER_MAX_RATE, error)) &&
           arguments_count(&scoped, &option_delay, 0, CONTROLLER_MAX_DELAY, &request->delay, error);
}

bool control_options_read(const Arguments *arguments, Setup *setup, ControlRequest *request,
                          Error *error)
{
    *request = (ControlRequest){0};
    Arena *arena = &request->arena;
    request->goal = control_options_list(arguments, &option_goal, arena);
    request->limits = control_options_list(arguments, &option_limit, arena);
    request->inputs = control_options_list(arguments, &option_inputs, arena);
    request->state_weights = control_options_list(arguments, &option_q, arena);
    request->input_weights = control_options_list(arguments, &option_r, arena);
    request->design = control_options_list(arguments, &option_design, arena);
    request->process_noise = control_options_list(arguments, &option_process_noise, arena);
    if (arena->failed)
        return error_no_memory(error);
    if (request->process_noise && !arguments_has(arguments, &option_observer))
        return error_set(error, ERROR_INPUT, "--process-noise needs --observer");
    const bool succeeded =
        seed_option_read(arguments, &request->seed, error) &&
        read_mode(arguments, &request->mode, error) && read_command(arguments, request, error) &&
        control_options_read_timing(arguments, setup, request, error) &&
        control_request_load(request, arguments_value(arguments, &option_gain),
                             arguments_value(arguments, &option_follow), setup, error);
    output_notes(&request->gain.notes);
    output_notes(&request->plan.notes);
    return succeeded;
}

/* Sensors are read, and an observer estimates, with no controller too. */
static bool serves_alone(const Option *option, const Setup *setup)
{
    const Description *description = &setup->model->description;
    if (option == &option_rate)
        return description->sensor_count > 0;
    if (option == &option_design)
        return description->source.has_estimate;
    return option == &option_seed || option == &option_observer || option == &option_process_noise;
}

bool control_options_ask_for_controller(const Arguments *arguments)
{
    return arguments_has(arguments, &option_control) || arguments_has(arguments, &option_follow) ||
           arguments_has(arguments, &option_controller);
}

bool control_options_check_used(const Arguments *arguments, const Setup *setup, Error *error)
{
    if (control_options_ask_for_controller(arguments))
        return true;
    for (const Option *const *option = control_options; *option; option++)
        if (arguments_has(arguments, *option) && !serves_alone(*option, setup))
            return error_set(error, ERROR_INPUT,
                             "%s needs a controller; add --control balance, --control swingup or "
                             "--follow PLAN",
                             (*option)->name);
    return true;
}
