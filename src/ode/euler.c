/* Euler's method: one slope, followed for the whole step. */
#include "ode/scheme.h"

static bool advance(Stepper *stepper, double h)
{
    for (size_t i = 0; i < stepper->size; i++)
        stepper->change[i] = h * stepper->start.results[i];
    return true;
}

static void expand(Stepper *stepper, double h)
{
    for (size_t i = 0; i < stepper->size; i++)
        stepper->coefficients[stepper->size + i] = h * stepper->start.results[i];
}

static const Scheme scheme = {.degree = 1, .advance = advance, .expand = expand};

const Method method_euler = {
    .name = "euler", .summary = "Euler's method", .order = 1, .scheme = &scheme};
