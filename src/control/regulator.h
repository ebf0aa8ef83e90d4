/* The linear-quadratic regulator: the gain K for which u = -K x minimises the sum of x'Qx + u'Ru.
 */
#ifndef PENDULA_CONTROL_REGULATOR_H
#define PENDULA_CONTROL_REGULATOR_H

#include "control/linear_system.h"

/* The diagonals of Q and R. If there are `outputs`, Q weighs their product with the state. */
typedef struct {
    const double *state, *input;
    Matrix outputs;
} Weights;

typedef struct {
    Matrix gain;
    Matrix cost;    /* P, for which x'Px is the cost to come, as an integral over time */
    Spectrum poles; /* of the closed loop; in z if it is sampled */
} Regulator;

/* For a continuous system, whose inputs are held for each `period` unless that is 0. A system that
 * cannot be stabilised is named as such. A state of weight 0 on which nothing depends, like a
 * wheel's angle, is left to drift. */
bool regulator_design(Arena *arena, LinearSystem system, Weights weights, double period,
                      Regulator *regulator, Error *error);

/* The same, but only for the motions in `part`, which include all that the inputs can cause. */
bool regulator_design_within(Arena *arena, LinearSystem system, Subspace part, Weights weights,
                             double period, Regulator *regulator, Error *error);

/* One step of the discrete Riccati recursion: the gain and cost a period before `cost` applies. */
bool regulator_step_back(Arena *arena, LinearSystem increments, Weights weights, double period,
                         Matrix *gain, Matrix *cost, Error *error);

#endif
