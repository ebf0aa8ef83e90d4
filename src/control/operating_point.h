/* A goal at which a plant can rest, and the linear system about it, at t = 0.
 *
 * An input that varies with time is a disturbance, and counts as 0 here. */
#ifndef PENDULA_CONTROL_OPERATING_POINT_H
#define PENDULA_CONTROL_OPERATING_POINT_H

#include "control/choices.h"
#include "control/plant.h"

typedef struct {
    double *state;       /* the goal, with the first-order states that holding it takes */
    double *inputs;      /* the value of every input there */
    double *steady;      /* the part of each that a controller must add */
    LinearSystem system; /* for the actuators */
} OperatingPoint;

typedef enum {
    INPUTS_STAY_AS_SET, /* a goal that needs other inputs is refused, naming them */
    INPUTS_MAY_HOLD     /* the actuators may add a steady effort, within their limits */
} Holding;

/* A goal that is no equilibrium is refused with its residual. */
bool operating_point_find(Arena *arena, Plant *plant, const Choices *choices, Holding holding,
                          OperatingPoint *point, Error *error);

#endif
