/* A set-up's equations as a planner needs them: with sparse, exact first and second derivatives.
 *
 * A point is the state followed by the actuators' values. The other inputs stay as they are set.
 * Contacts and Coulomb friction are left out. */
#ifndef PENDULA_PLAN_SPARSE_DYNAMICS_H
#define PENDULA_PLAN_SPARSE_DYNAMICS_H

#include "sim/equations.h"

typedef struct {
    size_t state_size, width; /* of a state and of a point */
    Jacobian jacobian_pattern, hessian_pattern;

    Equations equations; /* its extras are a multiplier for each rate */
    Kernel *rates, *jacobian, *hessian, *power, *columns;
} Dynamics;

/* Free its equations even if this fails. */
bool dynamics_build(Dynamics *dynamics, const Setup *setup, const size_t *actuators, size_t count,
                    Error *error);

void dynamics_rates(Dynamics *dynamics, double time, const double *point, double *rates);
/* These give the entries of their patterns. The Hessian is that of multipliers . rates. */
void dynamics_jacobian(Dynamics *dynamics, double time, const double *point, double *entries);
void dynamics_hessian(Dynamics *dynamics, double time, const double *point,
                      const double *multipliers, double *entries);

/* Advances a state by the classical Runge-Kutta step. The actuators are those of three points: at
 * the step's start, its middle and its end. */
void dynamics_step(Dynamics *dynamics, double time, double step, const double *const points[3],
                   double *state);

double dynamics_power(Dynamics *dynamics, double time, const double *point);
void dynamics_row(Dynamics *dynamics, double time, const double *point, double work, double *row);

#endif
