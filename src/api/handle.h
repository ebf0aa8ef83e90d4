/* The inside of a pendula_sim, shared by the files that implement pendula.h. */
#ifndef PENDULA_API_HANDLE_H
#define PENDULA_API_HANDLE_H

#include "api/pendula.h"
#include "trace/session.h"

struct pendula_sim {
    Sim *running;       /* NULL until a model is loaded */
    Session *recording; /* it owns `running`, unless it is NULL */
    Sim *spare;         /* what the last restore replaced, whose code the next one can use */
    double *row;
    size_t row_capacity;
    size_t budget; /* 0 for none */
    Error moved;   /* of the state, onto the constraints, if that has not been told */
    Text equations;
    Error error;
};

static inline pendula_status handle_status(const pendula_sim *sim, bool succeeded)
{
    return succeeded ? PENDULA_OK : sim ? (pendula_status)sim->error.kind : PENDULA_BAD_INPUT;
}

/* Without a handle there is nowhere to leave a message. */
static inline bool handle_is_given(pendula_sim *sim, const void *argument, const char *name)
{
    return sim && (argument || error_set(&sim->error, ERROR_INPUT, "%s is NULL", name));
}

static inline bool handle_has_model(pendula_sim *sim)
{
    return sim && (sim->running || error_set(&sim->error, ERROR_INPUT, "no model is loaded"));
}

/* Applies the command, and records it. */
bool handle_apply(pendula_sim *sim, Command *command);
/* Starts afresh from `setup` if it is `ready`, and destroys it either way. */
bool handle_start(pendula_sim *sim, Setup *setup, bool ready);
/* Sets an input to a number, which is an argument of the code from now on. */
bool handle_set_input(pendula_sim *sim, size_t input, double value);

bool handle_check_column(pendula_sim *sim, size_t column);
bool handle_check_ports(pendula_sim *sim, const pendula_ports *ports);

#endif
