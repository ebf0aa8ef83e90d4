/* The numbers that make up a controller, for those who design, store or execute one.
 *
 * It balances with u = steady - gain (state - goal), where the errors of angles are wrapped. */
#ifndef PENDULA_SIM_CONTROLLER_DATA_H
#define PENDULA_SIM_CONTROLLER_DATA_H

#include <stdatomic.h>

#include "sim/controller.h"

/* Rows of control_laws. LAW_SENSE adds nothing to the inputs, and only reads the sensors. */
typedef enum { LAW_BALANCE, LAW_SWINGUP, LAW_FOLLOW, LAW_SENSE, LAW_OUTSIDE, LAW_COUNT } ControlLaw;

#define CONTROLLER_MIN_RATE 1e-3
#define CONTROLLER_MAX_RATE 1e6

enum {
    CONTROLLER_MAX_DELAY = 10000,
    CONTROLLER_MAX_TRIAL_STEPS = 20000,
    CONTROLLER_MAX_FILTER_STEPS = 1000,
    CONTROLLER_MAX_NODES = 1000000
};

typedef struct {
    ControlLaw law;
    size_t state_size, input_count;
    size_t node_count; /* of LAW_FOLLOW, at least 2; otherwise 0 */
} ControllerShape;

/* Each array but the last has a number for each entry of the state. */
typedef struct {
    size_t sensor_count;   /* 0 if there is no filter */
    size_t steps;          /* of the prediction, in a tick */
    double *guess, *doubt; /* the first estimate, and its variances */
    double *process;       /* the variance that a second adds */
    double *variance;      /* of each sensor */
} KalmanFilter;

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
    double *actuators;  /* of LAW_OUTSIDE: 1 for each input that it answers for, else 0 */

    uint64_t seed;  /* of the sensors' noise */
    double *design; /* see controller_design */
    size_t design_count;
    KalmanFilter filter;

    /* Both are NULL unless the goal depends on t. For each entry of the state: its expression or
     * NULL, and which unknown is solved for to give it its rate, counting the state and then the
     * efforts from 1, or 0 for none. */
    const char **paths;
    double *solved_by;

    /* LAW_SWINGUP runs the model's pump laws until a trial of balancing holds. */
    double *can_fall; /* 1 for each angle that must stay near its goal, else 0 */
    double trial_step;
    size_t trial_steps;
    double trial_interval;
    double *kick;    /* for each input, where it has no limit */
    double patience; /* how long a stretch it judges its progress by; 0 for never */

    /* LAW_FOLLOW interpolates evenly spaced nodes from t = `departure`, and balances after
     * `duration`. Each node is a state, the inputs and a gain. */
    double departure, duration, node_spacing;
    double *nodes;
};

/* All its numbers are 0. */
Controller *controller_create(ControllerShape shape, Error *error);
/* Each makes room for an optional part, and is false without memory. */
bool controller_add_design(Controller *controller, size_t parameter_count);
bool controller_add_filter(Controller *controller, size_t sensor_count);
bool controller_add_paths(Controller *controller);
/* A sensor's noise and step with the parameters of a set-up. It refuses a negative one. */
bool controller_sensor_errors(const Setup *setup, size_t sensor, double *noise, double *step,
                              Error *error);
bool controller_drifts(const Controller *controller);
size_t controller_node_size(const ControllerShape *shape);

#endif
