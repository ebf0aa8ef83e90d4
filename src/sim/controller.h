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
/* The value that it believes each parameter to have; NULL if those are the plant's own. */
const double *controller_design(const Controller *controller);
/* How many numbers it remembers between ticks. They start as zeros. */
size_t controller_memory_size(const Controller *controller);

/* Whether its efforts come from outside the simulation; see answers.h. NULL is allowed. */
bool controller_is_outside(const Controller *controller);
/* The inputs that such a controller answers for. */
bool controller_is_actuator(const Controller *controller, size_t input);
size_t controller_actuator_count(const Controller *controller);
/* Whether it is the same outside controller, with new limits at most, so that its ticks go on. */
bool controller_continues(const Controller *controller, const Controller *old);

/* Appends the controller exactly, as lines of printable ASCII that each end in a newline. */
void controller_format(const Controller *controller, Text *text);
/* Reads that text back; any white space may part its words. Damaged text is refused. */
const Controller *controller_parse(const char *text, Error *error);

/* Refuses a controller that does not fit the set-up's model. It copies what it needs. */
ControllerRun *controller_run_create(const Controller *controller, const Setup *setup,
                                     Error *error);
void controller_run_destroy(ControllerRun *run);

/* Lets a new controller go on from the estimate of the one that it replaces. */
void controller_inherit(const Controller *controller, double *memory, const Controller *old,
                        const double *old_memory);

typedef struct {
    double time;
    const double *state; /* with whole angles */
    /* The sensors, and then any estimate. They come exact, and leave as the controller had them. */
    double *readings;
    double *memory; /* any finite numbers are safe */
    double *held;   /* receives what to add to each input until the next tick */
} ControlTick;

bool controller_tick(ControllerRun *run, ControlTick tick, Error *error);
/* What has gone amiss since the last call, or NULL. The words last until the next tick. */
const char *controller_take_warning(ControllerRun *run);

/* What it is doing, for people: "balance", "swing up", "follow", "sense". */
const char *controller_phase(const Controller *controller, const double *memory);

#endif
