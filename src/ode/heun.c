/* Heun's method, or modified Euler: the mean of the slopes at both ends of an Euler step. */
#include "ode/explicit.h"

static const Tableau tableau = {.stage_count = 2, .nodes = {0, 1}, .weights = {1, 1}};

static const Scheme scheme = {.degree = 3, .tableau = &tableau, .expand = step_expand_hermite};

const Method method_heun = {
    .name = "heun", .summary = "Heun's method (modified Euler)", .order = 2, .scheme = &scheme};
