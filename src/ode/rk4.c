/* The classical Runge-Kutta method. */
#include "ode/explicit.h"

static const Tableau tableau = {
    .stage_count = 4, .nodes = {0, 0.5, 0.5, 1}, .weights = {1, 2, 2, 1}};

static const Scheme scheme = {.degree = 3, .tableau = &tableau, .expand = step_expand_hermite};

const Method method_rk4 = {
    .name = "rk4", .summary = "classical Runge-Kutta", .order = 4, .scheme = &scheme};
