/* The choice that `auto` makes: `taylor` for small analytic problems, and `dop853` for the rest. */
#ifndef PENDULA_ODE_AUTO_METHOD_H
#define PENDULA_ODE_AUTO_METHOD_H

#include "ode/method.h"
#include "ode/problem.h"

/* It judges from the expressions alone. NULL on failure. */
const Method *method_choose(const Problem *problem, Error *error);

#endif
