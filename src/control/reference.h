/* A plan read from a file, as a curve that a controller can follow. */
#ifndef PENDULA_CONTROL_REFERENCE_H
#define PENDULA_CONTROL_REFERENCE_H

#include "control/choices.h"
#include "control/plant.h"
#include "sim/controller_data.h"

typedef struct {
    Plant *plant;
    double *times; /* from 0 */
    double duration;
    Matrix states, rates;
    Matrix efforts; /* what brings the inputs, as set, to the plan's values */
    Matrix ahead;   /* what a controller adds: an input that the user set stays a disturbance */
    bool *is_used;  /* for each input, whether the plan drives it */
} Reference;

/* Refuses rows that lack a column of the state, or whose times do not rise. */
bool reference_read(Arena *arena, const Dataset *rows, Plant *plant, Reference *reference,
                    Error *error);

/* How many nodes a controller at this rate needs; more than CONTROLLER_MAX_NODES if too many. */
size_t reference_node_count(const Reference *reference, double rate);

/* Fills in a controller's nodes by time-varying LQR, which ends with `final_cost` to come. The
 * controller's rate must be set. */
bool reference_track(const Reference *reference, const Choices *choices, Matrix final_cost,
                     Controller *controller, Error *error);

#endif
