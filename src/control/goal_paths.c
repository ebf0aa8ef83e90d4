#include "control/goal_paths.h"

#include <math.h>
#include <string.h>

#include "base/list.h"
#include "base/number.h"
#include "expr/calculus.h"
#include "sim/moving_goal.h"

/* A slope counts if this share of its terms is left after elimination. */
#define SLOPE_PRECISION 1e-10

/* `value` is left alone unless the text depends on t. */
static bool read_path(const Setup *setup, const char *text, bool *moves, double *value,
                      Error *error)
{
    const Description *description = &setup->model->description;
    Graph *graph = graph_fork(setup->model->graph);
    if (!graph)
        return error_no_memory(error);
    Expr path;
    const bool parsed = moving_goal_parse(description, graph, text, &path, error);
    *moves = parsed && !expr_is_fixed(graph, path);
    if (*moves) {
        expr_substitute(graph, &path, 1, &description->time, &(Expr){EXPR_ZERO}, 1, &path);
        *value = expr_evaluate(graph, path, setup->parameters);
    }
    const bool good = parsed && graph_check(graph, error);
    graph_destroy(graph);
    return good && (!*moves || isfinite(*value) ||
                    error_set(error, ERROR_INPUT, "'%s' is not a finite number at t = 0", text));
}

bool goal_paths_read(Arena *arena, const char *list, const Setup *setup, GoalPaths *goal,
                     Error *error)
{
    const Description *description = &setup->model->description;
    const char **paths = ARENA_NEW(arena, const char *, description->variable_count);
    *goal = (GoalPaths){.is_named = ARENA_NEW(arena, bool, description->variable_count)};
    List items;
    if (arena->failed)
        return error_no_memory(error);
    bool good = list_split(arena, list, &items, error);
    Text at_start = {0};
    for (size_t k = 0; good && k < items.count; k++) {
        size_t entry;
        const char *text;
        bool moves;
        double value = 0;
        good = choices_read_entry("--goal", items.items[k], setup, &entry, &text, error) &&
               (read_path(setup, text, &moves, &value, error) || error_prefix(error, "--goal: "));
        if (!good)
            break;
        goal->is_named[entry] = true;
        paths[entry] = moves ? text : NULL;
        text_format(&at_start, "%s%s=%s", k ? "," : "", description->variables[entry].label.name,
                    moves ? number_text(value).text : text);
    }
    for (size_t i = 0; i < description->variable_count; i++)
        goal->paths = paths[i] ? paths : goal->paths;
    goal->at_start = list ? arena_copy_string(arena, text_string(&at_start)) : NULL;
    arena->failed |= at_start.failed;
    text_free(&at_start);
    return good && (!arena->failed || error_no_memory(error));
}

/* A coordinate and its velocity move together. */
static bool is_moved(const GoalPaths *goal, size_t coordinates, size_t entry)
{
    if (entry >= 2 * coordinates)
        return goal->paths[entry] != NULL;
    return goal->paths[entry % coordinates] || goal->paths[coordinates + entry % coordinates];
}

/* What may be solved for, the most fitting first: actuators, first-order states, coordinates. */
static size_t list_unknowns(const GoalPaths *goal, const Plant *plant, const Choices *choices,
                            size_t *unknowns)
{
    const size_t coordinates = plant->setup->model->description.coordinate_count;
    size_t count = 0;
    for (size_t k = 0; k < choices->input_count; k++)
        unknowns[count++] = plant->state_size + choices->inputs[k];
    for (size_t i = 2 * coordinates; i < plant->state_size; i++)
        if (!goal->is_named[i])
            unknowns[count++] = i;
    for (size_t i = 0; i < coordinates; i++)
        if (!goal->is_named[i] && !is_moved(goal, coordinates, i))
            unknowns[count++] = i;
    return count;
}

/* Gives each rate an unknown of its own, if one is left that acts on it. `rows` follows the order
 * of the echelon's. */
static void match_unknowns(Echelon *slopes, size_t *rows, const size_t *unknowns, size_t count,
                           double *solved_by)
{
    for (size_t i = 0; i < slopes->rows.rows; i++) {
        size_t k = 0;
        while (k < count && MATRIX_AT(slopes->rows, i, unknowns[k]) == 0)
            k++;
        if (k == count)
            continue;
        solved_by[rows[i]] = (double)unknowns[k] + 1;
        rows[i] = rows[slopes->rank];
        echelon_pivot(slopes, i, unknowns[k]);
    }
}

static bool choose_unknowns(Arena *arena, const GoalPaths *goal, const Plant *plant,
                            const Choices *choices, double *solved_by, Error *error)
{
    const Description *description = &plant->setup->model->description;
    const size_t size = plant->state_size, coordinates = description->coordinate_count;
    const size_t width = plant->jacobian.columns;
    size_t *unknowns = ARENA_NEW(arena, size_t, width), *rows = ARENA_NEW(arena, size_t, size);
    Echelon slopes = echelon_of(
        arena, matrix_block(arena, plant->jacobian, coordinates, 0, size - coordinates, width),
        SLOPE_PRECISION);
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = coordinates; i < size; i++)
        rows[i - coordinates] = i;
    match_unknowns(&slopes, rows, unknowns, list_unknowns(goal, plant, choices, unknowns),
                   solved_by);
    for (size_t row = slopes.rank; row < slopes.rows.rows; row++)
        for (size_t i = 0; i < size; i++)
            if (is_moved(goal, coordinates, i) && MATRIX_AT(slopes.rows, row, i) != 0)
                return error_set(error, ERROR_INPUT,
                                 "--goal: no effort can hold %s at another value, so it cannot "
                                 "move with t; name fewer entries, or use 'pendula plan'",
                                 description->variables[i].label.name);
    return true;
}

bool goal_paths_store(Arena *arena, const GoalPaths *goal, const Plant *plant,
                      const Choices *choices, Controller *controller, Error *error)
{
    if (!goal->paths)
        return true;
    if (plant->setup->model->description.constraint_count)
        return error_set(error, ERROR_INPUT,
                         "--goal cannot depend on t for a model with constraints; a steady motion "
                         "is given by its velocities");
    if (!controller_add_paths(controller))
        return error_no_memory(error);
    for (size_t i = 0; i < plant->state_size; i++) {
        if (!goal->paths[i])
            continue;
        controller->drift[i] = 0;
        if (!(controller->paths[i] = arena_copy_string(&controller->arena, goal->paths[i])))
            return error_no_memory(error);
    }
    return choose_unknowns(arena, goal, plant, choices, controller->solved_by, error);
}
