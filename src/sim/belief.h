/* The plant as a controller believes it to be, and functions of it with their exact derivatives. */
#ifndef PENDULA_SIM_BELIEF_H
#define PENDULA_SIM_BELIEF_H

#include "sim/equations.h"

/* The smooth equations of a set-up, to which a controller adds its efforts. A set input that is no
 * feedback of the state is a disturbance, of which they know nothing. Free them even if this
 * fails. */
bool belief_build(Equations *equations, const Setup *believed, Error *error);

/* The functions, and then a row for each of its derivatives by the first `width` entries of the
 * state followed by the efforts. NULL without memory. */
const Expr *belief_with_jacobian(Equations *equations, const Expr *functions, size_t count,
                                 size_t width);
/* A kernel of those. */
Kernel *belief_kernel(Equations *equations, const Expr *functions, size_t count, size_t width,
                      Error *error);

/* After how much a sensor's readings repeat, as those of wrap(theta) do; otherwise 0. */
double belief_sensor_period(const Equations *equations, size_t sensor);

#endif
