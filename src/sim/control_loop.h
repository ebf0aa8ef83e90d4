/* A controller at work on one run: its memory, and when it next acts. */
#ifndef PENDULA_SIM_CONTROL_LOOP_H
#define PENDULA_SIM_CONTROL_LOOP_H

#include "sim/controller.h"

typedef struct {
    const Controller *controller; /* NULL for none */
    ControllerRun *run;
    double *memory;
    double next_tick; /* its number */
} Control;

/* Starts with a memory of zeros and the first tick from `time` on. `controller` may be NULL. */
bool control_start(Control *control, const Controller *controller, const Setup *setup, double time,
                   Error *error);
void control_stop(Control *control);
double control_tick_time(const Control *control);
/* Moves `next_tick` to the first that is not before `time`. */
void control_schedule(Control *control, double time);

/* Takes the tick that is due, and schedules the next. */
bool control_act(Control *control, const Description *description, ControlTick tick, Error *error);

#endif
