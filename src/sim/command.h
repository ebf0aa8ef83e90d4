/* Every change to a running simulation, as plain data. A command borrows what it points to. */
#ifndef PENDULA_SIM_COMMAND_H
#define PENDULA_SIM_COMMAND_H

#include "sim/controller.h"
#include "sim/setup.h"

typedef enum {
    COMMAND_SET,     /* `name` and `text`; an entry of the state changes now and at the start */
    COMMAND_PLACE,   /* `values` are coordinates, taken at rest, now and at the start */
    COMMAND_PUSH,    /* `values` are an impulse on each coordinate */
    COMMAND_METHOD,  /* `integration` */
    COMMAND_CONTROL, /* `controller`, or NULL for none */
    COMMAND_HOLD,    /* turns on the set-up's `holds_inputs` */
    COMMAND_RESTART, /* back to the start values and t = 0 */
    COMMAND_LOAD     /* restart from `setup`, with no controller: a preset, a reload or a model */
} CommandKind;

typedef struct {
    CommandKind kind;
    double time; /* sim_apply stamps it */
    const char *name;
    const char *text; /* NULL restores the default */
    const double *values;
    size_t value_count;
    Integration integration;
    const Controller *controller;
    const Setup *setup;
} Command;

#endif
