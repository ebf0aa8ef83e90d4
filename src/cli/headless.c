#include "cli/headless.h"

#include "cli/control_options.h"
#include "cli/options.h"

static bool start_controller(const Headless *run, const ControlRequest *request, const Setup *setup,
                             Error *error)
{
    if (!control_is_needed(request, setup))
        return true;
    Command command = {.kind = COMMAND_CONTROL,
                       .controller = control_design(request, setup, error)};
    if (!command.controller)
        return false;
    const bool started = sim_apply(session_sim(run->session), &command, error);
    controller_release(command.controller);
    return started;
}

static bool open_program(Headless *run, const ControlRequest *request, Responder *responder,
                         Error *error)
{
    if (!request->command)
        return true;
    const UserProgramOptions options = control_options_program(request);
    run->program = program_create(&options, error);
    *responder = program_responder(run->program);
    return run->program != NULL;
}

bool headless_start(Headless *run, const Arguments *arguments, Setup *setup, SessionOptions options,
                    Error *error)
{
    ControlRequest request;
    const bool created = control_options_read(arguments, setup, &request, error) &&
                         open_program(run, &request, &options.responder, error) &&
                         options_read_engine(arguments, &options.compiler, error) &&
                         (run->session = session_create(setup, &options, error));
    if (created)
        options_note_assembly(session_sim(run->session));
    const bool started = created && start_controller(run, &request, setup, error);
    control_request_free(&request);
    return started;
}

void headless_free(Headless *run)
{
    session_destroy(run->session);
    program_destroy(run->program);
    *run = (Headless){0};
}

void headless_pass_on_warning(const Headless *run)
{
    const char *warning = sim_take_warning(session_sim(run->session));
    if (warning)
        output_message("pendula: warning: %s", warning);
}
