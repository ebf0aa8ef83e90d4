/* Euler's method: one slope, followed for the whole step. */
#include "ode/explicit.h"

static const Tableau tableau = {.stage_count = 1, .nodes = {0}, .weights = {1}};

static void expand(Stepper *stepper, double h)
{
    for (size_t i = 0; i < stepper->size; i++)
        stepper->coefficients[stepper->size + i] = h * stepper->start.results[i];
}

static const Scheme scheme = {.degree = 1, .tableau = &tableau, .expand = expand};

const Method method_euler = {
    .name = "euler", .summary = "Euler's method", .order = 1, .scheme = &scheme};
