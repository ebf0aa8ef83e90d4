/* A controller at work on one run: its memory, and when it next acts. */
#ifndef PENDULA_SIM_CONTROL_LOOP_H
#define PENDULA_SIM_CONTROL_LOOP_H

#include "sim/controller.h"
#include "sim/system.h"

typedef struct {
    const Controller *controller; /* NULL for none */
    ControllerRun *run;
    double *memory;
    double next_tick; /* its number */
    double *room;     /* for the state or the readings at a tick */
} Control;

/* Starts with a memory of zeros and the first tick from `time` on. `controller` may be NULL. */
bool control_start(Control *control, const Controller *controller, const Setup *setup, double time,
                   Error *error);
void control_stop(Control *control);
double control_tick_time(const Control *control);

/* Takes the tick that is due at a point of the system, which gets the new readings and efforts, and
 * schedules the next. `sensed` is a kernel of the system's; NULL if there are no readings. */
bool control_act(Control *control, const System *system, Kernel *sensed, double *point,
                 Error *error);

#endif
