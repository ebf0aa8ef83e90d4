/* What a user asks of a controller. Names and values stay as text, so that one request serves many
 * set-ups and follows their parameters. A zeroed request asks for the defaults, and no controller.
 */
#ifndef PENDULA_CONTROL_REQUEST_H
#define PENDULA_CONTROL_REQUEST_H

#include "sim/setup.h"
#include "table/dataset.h"

typedef enum {
    CONTROL_OFF,
    CONTROL_BALANCE,
    CONTROL_SWINGUP,
    CONTROL_FOLLOW,
    CONTROL_OUTSIDE
} ControlMode;

#define CONTROL_DEFAULT_RATE 1000.0

/* A copy by assignment may be changed, for another mode say, and is not freed. */
typedef struct {
    ControlMode mode;
    double rate;         /* in Hz; 0 for the default */
    size_t delay;        /* in ticks */
    uint64_t seed;       /* of the sensors' noise */
    const char *command; /* of CONTROL_OUTSIDE; borrowed */
    /* Lists with commas, or NULL. These and the files use the names of one model. */
    const char *goal;   /* NAME=VALUE */
    const char *limits; /* NAME=LOW:HIGH */
    const char *inputs;
    const char *state_weights, *input_weights;
    const char *design;        /* NAME=VALUE: what is believed, where that is not the plant's */
    const char *process_noise; /* a factor, or NAME=SIGMA */
    Dataset gain, plan;
    double departure; /* the simulated time of the plan's first row */
    Arena arena;      /* holds the lists */
} ControlRequest;

/* Reads a gain or a plan, unless `path` is NULL. The columns' names are respelt as a model's labels
 * are, so that x' is found as x_dot. */
bool control_read_table(Dataset *table, const char *path, Error *error);

/* Either path may be NULL. The start values that `setup` leaves at their defaults become the
 * plan's. Free the request even if this fails. */
bool control_request_load(ControlRequest *request, const char *gain_path, const char *plan_path,
                          Setup *setup, Error *error);
void control_request_free(ControlRequest *request);

#endif
