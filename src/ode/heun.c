/* Heun's method, or modified Euler: the mean of the slopes at both ends of an Euler step. */
#include "ode/scheme.h"

static bool advance(Stepper *stepper, double h)
{
    const double *first = stepper->start.results;
    const double *second = stage_follow(stepper, first, h, 0);
    for (size_t i = 0; i < stepper->size; i++)
        stepper->change[i] = h / 2 * (first[i] + second[i]);
    return true;
}

static const Scheme scheme = {
    .stage_count = 1, .degree = 3, .advance = advance, .expand = step_expand_hermite};

const Method method_heun = {
    .name = "heun", .summary = "Heun's method (modified Euler)", .order = 2, .scheme = &scheme};
