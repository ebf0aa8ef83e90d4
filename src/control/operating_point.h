/* A goal at which a plant can rest or move steadily, and the linear system about it, at t = 0.
 *
 * An input that varies with time is a disturbance, and counts as 0 here. */
#ifndef PENDULA_CONTROL_OPERATING_POINT_H
#define PENDULA_CONTROL_OPERATING_POINT_H

#include "control/choices.h"
#include "control/plant.h"

typedef struct {
    double *state;  /* the goal, with the open entries that holding it takes */
    double *inputs; /* the value of every input there */
    double *steady; /* the part of each that a controller must add */
    bool moves;
    Subspace allowed;    /* by the constraints */
    LinearSystem system; /* on those motions, for the actuators */
} OperatingPoint;

typedef enum {
    INPUTS_STAY_AS_SET, /* a goal that needs other inputs is refused, naming them */
    INPUTS_MAY_HOLD     /* the actuators may add a steady effort, within their limits */
} Holding;

/* A goal that is no equilibrium is refused with its residual, and the nearest that is one. */
bool operating_point_find(Arena *arena, Plant *plant, const Choices *choices, Holding holding,
                          OperatingPoint *point, Error *error);

/* The regulator for the point's system. In a steady motion or under rolling constraints, motions
 * that no input can cause and that neither grow nor decay are left to drift. */
bool operating_point_regulate(Arena *arena, const OperatingPoint *point, const Choices *choices,
                              const Description *description, double period, Regulator *regulator,
                              Error *error);

#endif
