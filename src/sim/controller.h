/* A controller as data, and its execution at each tick. Designing one is the job of control/. */
#ifndef PENDULA_SIM_CONTROLLER_H
#define PENDULA_SIM_CONTROLLER_H

#include "sim/setup.h"

/* Never changes once made, so commands and checkpoints share it. */
typedef struct Controller Controller;

/* What it takes to run a controller on one set-up. */
typedef struct ControllerRun ControllerRun;

const Controller *controller_retain(const Controller *controller);
void controller_release(const Controller *controller);

/* Ticks fall on whole multiples of 1 / rate, in simulated time. */
double controller_rate(const Controller *controller);
/* How many numbers it remembers between ticks. They start as zeros. */
size_t controller_memory_size(const Controller *controller);

ControllerRun *controller_run_create(const Controller *controller, const Setup *setup,
                                     Error *error);
void controller_run_destroy(ControllerRun *run);

/* Gives what to add to each input until the next tick. `state` has whole angles. */
void controller_tick(ControllerRun *run, double time, const double *state, double *memory,
                     double *held);

/* What it is doing, for people: "balance", "swing up", "follow". */
const char *controller_phase(const Controller *controller, const double *memory);

#endif
