/* The expressions of the variational equations. */
#ifndef PENDULA_STUDY_TANGENT_H
#define PENDULA_STUDY_TANGENT_H

#include "ode/problem.h"
#include "sim/equations.h"

/* The state and then `count` tangent vectors, as one problem. */
bool tangent_problem(System *system, size_t count, Arena *arena, Problem *problem, Error *error);

/* These kernels take one vector as the point's extras. The first gives the vector with changes of
 * momentum for its changes of velocity, and then the diagonal of the mass matrix. */
Kernel *tangent_momentum_kernel(Equations *equations, const Model *model, Error *error);
/* This gives the state and the vector just after an impact. */
Kernel *tangent_impact_kernel(Equations *equations, const Model *model, size_t contact,
                              Error *error);

/* The rate at which volumes grow, in coordinates and momenta. */
Kernel *tangent_divergence_kernel(Equations *equations, Error *error);

/* True if the rates may jump with the state or a free parameter, which derivatives do not see. */
bool tangent_may_miss_jumps(const System *system);

#endif
