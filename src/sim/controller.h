/* A controller as data, and its execution at each tick. Designing one is the job of control/. */
#ifndef PENDULA_SIM_CONTROLLER_H
#define PENDULA_SIM_CONTROLLER_H

#include "base/text.h"
#include "sim/setup.h"

/* Never changes once made, so commands and checkpoints share it. */
typedef struct Controller Controller;

/* What it takes to run a controller on one set-up. */
typedef struct ControllerRun ControllerRun;

const Controller *controller_retain(const Controller *controller);
void controller_release(const Controller *controller);

/* Ticks fall on whole multiples of 1 / rate, in simulated time. */
double controller_rate(const Controller *controller);
/* The least and the most that it adds to an input; infinite where it has no limit. */
void controller_limits(const Controller *controller, size_t input, double *low, double *high);
/* How many numbers it remembers between ticks. They start as zeros. */
size_t controller_memory_size(const Controller *controller);

/* Appends the controller exactly, as lines of printable ASCII that each end in a newline. */
void controller_format(const Controller *controller, Text *text);
/* Reads that text back; any white space may part its words. Damaged text is refused. */
const Controller *controller_parse(const char *text, Error *error);

/* Refuses a controller that does not fit the set-up's model. It copies what it needs. */
ControllerRun *controller_run_create(const Controller *controller, const Setup *setup,
                                     Error *error);
void controller_run_destroy(ControllerRun *run);

/* Gives what to add to each input until the next tick. `state` has whole angles. Any finite numbers
 * are safe as `memory`. */
void controller_tick(ControllerRun *run, double time, const double *state, double *memory,
                     double *held);

/* What it is doing, for people: "balance", "swing up", "follow". */
const char *controller_phase(const Controller *controller, const double *memory);

#endif
