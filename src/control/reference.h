/* A plan read from a file, as a curve that a controller can follow. */
#ifndef PENDULA_CONTROL_REFERENCE_H
#define PENDULA_CONTROL_REFERENCE_H

#include "control/choices.h"
#include "control/plant.h"
#include "sim/controller_data.h"

/* How far a plan may be from its equations, or an output past its limit, as a share of its size. */
#define PLAN_AGREEMENT 1e-4

typedef struct {
    Plant *plant;
    double *times;              /* from 0 */
    double departure, duration; /* the first is the simulated time at which it begins */
    Matrix states, rates;
    Matrix efforts; /* what brings the inputs, as set, to the plan's values */
    Matrix ahead;   /* what a controller adds: an input that the user set stays a disturbance */
    bool *is_used;  /* for each input, whether the plan drives it */
} Reference;

/* A time for each row, counted from the first. They must rise. */
bool reference_read_times(const Dataset *rows, double *times, Error *error);

/* Refuses rows that lack a column of the state, or whose times do not rise. */
bool reference_read(Arena *arena, const Dataset *rows, double departure, Plant *plant,
                    Reference *reference, Error *error);

/* How many nodes a controller at this rate needs; more than CONTROLLER_MAX_NODES if too many. */
size_t reference_node_count(const Reference *reference, double rate);

/* Fills in a controller's nodes by time-varying LQR, which ends with `final_cost` to come on the
 * motions that are `allowed` there. The controller's rate must be set. */
bool reference_track(const Reference *reference, const Choices *choices, Subspace allowed,
                     Matrix final_cost, Controller *controller, Error *error);

#endif
