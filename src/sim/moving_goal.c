#include "sim/moving_goal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linear.h"
#include "expr/calculus.h"
#include "sim/belief.h"

/* A path comes with its first two derivatives. */
enum { PATH_ORDERS = 3, MAX_NEWTON_STEPS = 12 };
/* Newton's method stops once a rate misses by this share of its terms. */
#define NEWTON_PRECISION 1e-12

struct MovingGoal {
    const Controller *controller;
    const Model *model;
    Equations equations;
    Kernel *paths, *slopes;
    double *values, *results;
    double *at_design, *wanted; /* rates */
    size_t *rows, *unknowns, *swaps, unknown_count;
    double *matrix, *misses, *trial;
};

bool moving_goal_parse(const Description *description, Graph *graph, const char *text, Expr *path,
                       Error *error)
{
    if (!description_parse_expression(description, graph, text, USE_COLUMN, path, error))
        return false;
    return !(expr_symbol_kinds(graph, *path) & ~(1u << SYMBOL_TIME | 1u << SYMBOL_PARAMETER)) ||
           error_set(error, ERROR_INPUT, "a goal may use only t and the parameters, unlike '%s'",
                     text);
}

static bool build_paths(MovingGoal *goal, Error *error)
{
    System *system = goal->equations.system;
    Expr *exprs = ARENA_NEW(&goal->equations.arena, Expr, (PATH_ORDERS * system->size));
    if (!exprs)
        return error_no_memory(error);
    for (size_t i = 0; i < system->size; i++) {
        const char *text = goal->controller->paths[i];
        Expr path = EXPR_ZERO;
        if (text &&
            !moving_goal_parse(&goal->model->description, system->graph, text, &path, error))
            return false;
        path = system_lower(system, path);
        for (size_t order = 0; order < PATH_ORDERS; order++) {
            exprs[PATH_ORDERS * i + order] = path;
            path = expr_differentiate(system->graph, path, system->time);
        }
    }
    goal->paths = equations_kernel(&goal->equations, exprs, PATH_ORDERS * system->size, error);
    return goal->paths != NULL;
}

static bool prepare(MovingGoal *goal, const Setup *believed, Error *error)
{
    const Controller *controller = goal->controller;
    const size_t size = controller->shape.state_size, width = size + controller->shape.input_count;
    Equations *equations = &goal->equations;
    if (!belief_build(equations, believed, error) || !build_paths(goal, error))
        return false;
    Arena *arena = &equations->arena;
    goal->values = ARENA_NEW(arena, double, (PATH_ORDERS * size));
    goal->results = ARENA_NEW(arena, double, (size * (1 + width)));
    goal->at_design = ARENA_NEW(arena, double, size);
    goal->wanted = ARENA_NEW(arena, double, size);
    goal->rows = ARENA_NEW(arena, size_t, size);
    goal->unknowns = ARENA_NEW(arena, size_t, size);
    goal->swaps = ARENA_NEW(arena, size_t, size);
    goal->matrix = ARENA_NEW(arena, double, (size * size));
    goal->misses = ARENA_NEW(arena, double, size);
    goal->trial = ARENA_NEW(arena, double, width);
    if (!(goal->slopes = belief_kernel(equations, equations->system->rates, size, width, error)))
        return false;
    for (size_t i = 0; i < size; i++) {
        if (controller->solved_by[i] == 0)
            continue;
        goal->rows[goal->unknown_count] = i;
        goal->unknowns[goal->unknown_count++] = (size_t)controller->solved_by[i] - 1;
    }
    equations_run(equations, goal->slopes, 0, controller->goal, controller->steady, goal->results);
    memcpy(goal->at_design, goal->results, size * sizeof(double));
    return true;
}

MovingGoal *moving_goal_create(const Controller *controller, const Setup *believed, Error *error)
{
    MovingGoal *goal = calloc(1, sizeof *goal);
    if (!goal) {
        (void)error_no_memory(error);
        return NULL;
    }
    goal->controller = controller;
    goal->model = believed->model;
    if (prepare(goal, believed, error))
        return goal;
    moving_goal_destroy(goal);
    return NULL;
}

void moving_goal_destroy(MovingGoal *goal)
{
    if (goal)
        equations_free(&goal->equations);
    free(goal);
}

/* A coordinate's path gives its velocity, and a velocity's path takes its coordinate along. */
static void follow_path(MovingGoal *goal, size_t entry, double *travelled, double *aim)
{
    const Controller *controller = goal->controller;
    const size_t count = goal->model->description.coordinate_count;
    const double *path = goal->values + PATH_ORDERS * entry, period = 1 / controller->rate;
    aim[entry] = path[0];
    goal->wanted[entry] += path[1];
    if (entry < count && !controller->paths[count + entry]) {
        aim[count + entry] = path[1];
        goal->wanted[count + entry] += path[2];
    } else if (entry >= count && entry < 2 * count && !controller->paths[entry - count]) {
        const size_t coordinate = entry - count;
        aim[coordinate] += travelled[coordinate];
        travelled[coordinate] +=
            period * (path[0] - controller->drift[coordinate] + period / 2 * path[1]);
    }
}

/* Fills in the linear system of a Newton step, and says whether one is needed. */
static bool misses_rates(MovingGoal *goal)
{
    const ControllerShape *shape = &goal->controller->shape;
    const size_t size = shape->state_size, width = size + shape->input_count;
    bool misses = false;
    equations_run(&goal->equations, goal->slopes, 0, goal->trial, goal->trial + size,
                  goal->results);
    for (size_t k = 0; k < goal->unknown_count; k++) {
        const size_t row = goal->rows[k];
        const double *slopes = goal->results + size + row * width;
        const double scale = linear_dot_size(slopes, goal->trial, width) + fabs(goal->wanted[row]);
        goal->misses[k] = goal->wanted[row] - goal->results[row];
        misses |= !(fabs(goal->misses[k]) <= NEWTON_PRECISION * scale);
        for (size_t j = 0; j < goal->unknown_count; j++)
            goal->matrix[k * goal->unknown_count + j] = slopes[goal->unknowns[j]];
    }
    return misses;
}

/* Where there is no solution the design's values stay, and feedback does what it can. */
static void solve_open_entries(MovingGoal *goal, double *aim)
{
    const size_t width = goal->controller->shape.state_size + goal->controller->shape.input_count;
    memcpy(goal->trial, aim, width * sizeof *aim);
    for (int step = 0; misses_rates(goal); step++) {
        if (step == MAX_NEWTON_STEPS ||
            !linear_solve(goal->matrix, goal->unknown_count, goal->swaps, goal->misses, 1))
            return;
        for (size_t k = 0; k < goal->unknown_count; k++)
            goal->trial[goal->unknowns[k]] += goal->misses[k];
    }
    memcpy(aim, goal->trial, width * sizeof *aim);
}

bool moving_goal_find(MovingGoal *goal, double time, double *travelled, double *aim, Error *error)
{
    const Controller *controller = goal->controller;
    const size_t size = controller->shape.state_size;
    memcpy(aim, controller->goal, size * sizeof *aim);
    memcpy(aim + size, controller->steady, controller->shape.input_count * sizeof *aim);
    memcpy(goal->wanted, goal->at_design, size * sizeof(double));
    equations_run(&goal->equations, goal->paths, time, aim, NULL, goal->values);
    for (size_t i = 0; i < size; i++) {
        double *path = goal->values + PATH_ORDERS * i;
        if (!isfinite(path[0]))
            return error_set(error, ERROR_FAILED, "the goal for %s is not a finite number",
                             goal->model->description.variables[i].label.name);
        /* A path such as sqrt(t) has no slope at an instant, which is no reason to stop. */
        for (size_t order = 1; order < PATH_ORDERS; order++)
            path[order] = isfinite(path[order]) ? path[order] : 0;
        if (controller->paths[i])
            follow_path(goal, i, travelled, aim);
    }
    solve_open_entries(goal, aim);
    return true;
}
