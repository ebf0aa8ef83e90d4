/* The numbers that make up a controller, for those who design, store or execute one.
 *
 * It balances with u = steady - gain (state - goal), where the errors of angles are wrapped. */
#ifndef PENDULA_SIM_CONTROLLER_DATA_H
#define PENDULA_SIM_CONTROLLER_DATA_H

#include <stdatomic.h>

#include "sim/controller.h"

typedef enum { LAW_BALANCE, LAW_SWINGUP, LAW_FOLLOW } ControlLaw;

#define CONTROLLER_MIN_RATE 1e-3
#define CONTROLLER_MAX_RATE 1e6

enum {
    CONTROLLER_MAX_DELAY = 10000,
    CONTROLLER_MAX_TRIAL_STEPS = 20000,
    CONTROLLER_MAX_NODES = 1000000
};

typedef struct {
    ControlLaw law;
    size_t state_size, input_count;
    size_t node_count; /* of LAW_FOLLOW, at least 2; otherwise 0 */
} ControllerShape;

struct Controller {
    atomic_size_t references;
    Arena arena;
    ControllerShape shape;
    double rate;
    size_t delay; /* in ticks */
    double *goal, *steady;
    double *drift;      /* how fast each entry of the goal moves, in a steady motion */
    double *gain;       /* a row for each input */
    double *low, *high; /* both 0 for an input that it leaves alone */

    /* LAW_SWINGUP runs the model's pump laws until a trial of balancing holds. */
    double *can_fall; /* 1 for each angle that must stay near its goal, else 0 */
    double trial_step;
    size_t trial_steps;

    /* LAW_FOLLOW interpolates evenly spaced nodes from t = `departure`, and balances after
     * `duration`. Each node is a state, the inputs and a gain. */
    double departure, duration, node_spacing;
    double *nodes;
};

/* All its numbers are 0. */
Controller *controller_create(ControllerShape shape, Error *error);
bool controller_drifts(const Controller *controller);
size_t controller_node_size(const ControllerShape *shape);

#endif
