/* A simulation with no screen, under the controller and on the engine that the options ask for. */
#ifndef PENDULA_CLI_HEADLESS_H
#define PENDULA_CLI_HEADLESS_H

#include "cli/arguments.h"
#include "outside/program.h"
#include "trace/session.h"

/* Steps between looks for an interrupt: prompt for a large model, and no cost to a small one. */
enum { HEADLESS_STEP_BUDGET = 256 };

typedef struct {
    Session *session;
    UserProgram *program; /* of --controller, or NULL */
} Headless;

/* It fills in the responder and the compiler of `options`. Free it even if this fails. */
bool headless_start(Headless *run, const Arguments *arguments, Setup *setup, SessionOptions options,
                    Error *error);
void headless_free(Headless *run);

/* Prints the simulation's warning, if it has a new one. */
void headless_pass_on_warning(const Headless *run);

#endif
