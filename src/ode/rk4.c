/* The classical Runge-Kutta method. */
#include "ode/scheme.h"

static bool advance(Stepper *stepper, double h)
{
    const double *k1 = stepper->start.results;
    const double *k2 = stage_follow(stepper, k1, h / 2, 0);
    const double *k3 = stage_follow(stepper, k2, h / 2, 1);
    const double *k4 = stage_follow(stepper, k3, h, 2);
    const double weight = h / 6;
    for (size_t i = 0; i < stepper->size; i++)
        stepper->change[i] = weight * (k1[i] + 2 * (k2[i] + k3[i]) + k4[i]);
    return true;
}

static const Scheme scheme = {
    .stage_count = 3, .degree = 3, .advance = advance, .expand = step_expand_hermite};

const Method method_rk4 = {
    .name = "rk4", .summary = "classical Runge-Kutta", .order = 4, .scheme = &scheme};
