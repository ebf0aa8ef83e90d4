/* Weights that bring the entries of a state to one unit, so that the length of a tangent vector,
 * and with it each estimate of an exponent, is the same in any units. */
#ifndef PENDULA_STUDY_WEIGHTS_H
#define PENDULA_STUDY_WEIGHTS_H

#include "sim/equations.h"

/* `masses` is the diagonal of the mass matrix at `state`, for a run of `duration`. The equations
 * take one vector as their extras. */
bool weights_choose(Equations *equations, const double *state, const double *masses,
                    size_t coordinate_count, double duration, double *weights, Error *error);

#endif
