#include "control/plant.h"

#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "control/noise.h"
#include "control/steady.h"
#include "expr/calculus.h"
#include "kernel/program.h"

/* A steady motion is given to about five digits, and its equations may wobble by as much. */
#define STEADY_PRECISION 1e-4

/* The results are the rates, the constraints, the inputs, the Jacobian's entries and the pivots. */
static bool build_near(Plant *plant, const Setup *setup, const double *near, Error *error)
{
    const Description *description = &setup->model->description;
    const size_t size = description->variable_count, inputs = description->input_count;
    const SystemOptions options = {
        .omit_contacts_and_friction = true, .inputs = INPUTS_HELD, .near = near};
    *plant = (Plant){.setup = setup, .state_size = size, .input_count = inputs};
    if (!equations_build(&plant->equations, setup, &options, error))
        return false;
    System *system = plant->equations.system;
    Arena *arena = &plant->equations.arena;
    const size_t rows = size + system->constraint_count;
    Expr *functions = ARENA_NEW(arena, Expr, rows);
    if (!functions)
        return error_no_memory(error);
    for (size_t i = 0; i < rows; i++)
        functions[i] = i < size ? system->rates[i] : system->constraints[i - size];
    if (!system_jacobian(system, functions, rows, &plant->sparse, error))
        return false;

    const size_t pivots = rows + inputs + plant->sparse.count, count = pivots + system->pivot_count;
    Expr *results = ARENA_NEW(arena, Expr, count);
    plant->input_uses_time = ARENA_NEW(arena, bool, inputs);
    plant->rates = ARENA_NEW(arena, double, count);
    plant->noise = ARENA_NEW(arena, double, rows);
    plant->jacobian = matrix_zero(arena, rows, size + inputs);
    if (arena->failed)
        return error_no_memory(error);
    plant->inputs = plant->rates + rows;
    memcpy(results, functions, rows * sizeof(Expr));
    memcpy(results + rows, system->columns + columns_of(setup->model).inputs,
           inputs * sizeof(Expr));
    memcpy(results + rows + inputs, plant->sparse.values, plant->sparse.count * sizeof(Expr));
    memcpy(results + pivots, system->pivots, system->pivot_count * sizeof(Expr));
    for (size_t i = 0; i < rows; i++)
        plant->uses_time |= expr_depends_on(system->graph, results[i], system->time);
    for (size_t j = 0; j < inputs; j++)
        plant->input_uses_time[j] = expr_depends_on(system->graph, results[rows + j], system->time);
    plant->kernel = equations_kernel(&plant->equations, results, count, error);
    return plant->kernel != NULL;
}

bool plant_build(Plant *plant, const Setup *setup, Error *error)
{
    return build_near(plant, setup, NULL, error);
}

bool plant_tune(Plant *plant, const double *state, Error *error)
{
    if (plant->jacobian.rows == plant->state_size)
        return true;
    plant_free(plant);
    return build_near(plant, plant->setup, state, error);
}

void plant_free(Plant *plant)
{
    equations_free(&plant->equations);
}

/* Where the Jacobian's entries start among the results, and where they end. */
static size_t first_entry(const Plant *plant)
{
    return plant->jacobian.rows + plant->input_count;
}

static size_t first_pivot(const Plant *plant)
{
    return first_entry(plant) + plant->sparse.count;
}

/* `noise` is for each result, or NULL. */
static bool take_results(Plant *plant, const double *noise, Error *error)
{
    const double *results = plant->rates;
    for (size_t i = first_entry(plant); i < first_pivot(plant); i++) {
        const JacobianEntry at = plant->sparse.entries[i - first_entry(plant)];
        MATRIX_AT(plant->jacobian, at.row, at.column) =
            fabs(results[i]) <= (noise ? noise[i] : 0) ? 0 : results[i];
    }
    for (size_t k = 0, i = first_pivot(plant); k < plant->equations.system->pivot_count; k++, i++)
        if (results[i] <= (noise ? noise[i] : 0))
            return error_set(error, ERROR_INPUT, "the mass matrix is singular");
    return isfinite(linear_largest(results, first_pivot(plant))) ||
           error_set(error, ERROR_INPUT, "the equations or their derivatives are not finite");
}

bool plant_evaluate(Plant *plant, double time, const double *state, const double *efforts,
                    Error *error)
{
    equations_run(&plant->equations, plant->kernel, time, state, efforts, plant->rates);
    return take_results(plant, NULL, error);
}

bool plant_clear_noise(Plant *plant, Error *error)
{
    Arena arena = {0};
    const double *noise = noise_measure(&arena, plant->kernel, plant->equations.point);
    if (noise)
        memcpy(plant->noise, noise, plant->jacobian.rows * sizeof *noise);
    const bool good = noise ? take_results(plant, noise, error) : error_no_memory(error);
    arena_free(&arena);
    return good;
}

/* A gap may change with the coordinates, where the constraint moves as well. */
static bool must_stay(const Plant *plant, size_t result)
{
    return result < plant->state_size || result >= plant->jacobian.rows;
}

static bool is_same_after(Arena *arena, Plant *plant, const double *rates, double time)
{
    const size_t count = plant->equations.system->at.count;
    double *point = arena_duplicate(arena, plant->equations.point, count, sizeof *point);
    double *later = ARENA_NEW(arena, double, kernel_program(plant->kernel)->result_count);
    if (arena->failed)
        return false;
    const double *noise = noise_measure(arena, plant->kernel, point);
    linear_add_scaled(point, time, rates, count);
    kernel_run(plant->kernel, point, later);
    const double *later_noise = noise_measure(arena, plant->kernel, point);
    for (size_t i = 0; !arena->failed && i < first_pivot(plant); i++)
        if (must_stay(plant, i) && !(fabs(later[i] - plant->rates[i]) <=
                                     STEADY_PRECISION * fabs(later[i]) + noise[i] + later_noise[i]))
            return false;
    return true;
}

static bool check_steady(Arena *arena, Plant *plant)
{
    const PointLayout *at = &plant->equations.system->at;
    const size_t count = plant->setup->model->description.coordinate_count;
    double *rates = ARENA_NEW(arena, double, at->count), frequency;
    if (!rates)
        return false;
    memcpy(rates + at->state, plant->rates, count * sizeof *rates);
    const Trend *trends =
        steady_trends(arena, plant->kernel, plant->equations.point, rates, &frequency);
    if (!trends)
        return false;
    for (size_t i = 0; i < first_pivot(plant); i++)
        if (must_stay(plant, i) && trends[i] != TREND_CONSTANT && trends[i] != TREND_WAVY)
            return false;
    /* No two of these turns, in radians, differ by a simple share of a circle. */
    return frequency == 0 || (is_same_after(arena, plant, rates, 1 / frequency) &&
                              is_same_after(arena, plant, rates, 2.7 / frequency) &&
                              is_same_after(arena, plant, rates, 41 / frequency));
}

bool plant_is_steady(Plant *plant, bool *is_steady, Error *error)
{
    Arena arena = {0};
    *is_steady = check_steady(&arena, plant);
    const bool good = !arena.failed || error_no_memory(error);
    arena_free(&arena);
    return good;
}

LinearSystem plant_linear(const Plant *plant, Arena *arena, const size_t *inputs, size_t count)
{
    size_t size = plant->state_size;
    LinearSystem system = {matrix_block(arena, plant->jacobian, 0, 0, size, size),
                           matrix_zero(arena, size, count)};
    for (size_t i = 0; i < system.b.rows; i++)
        for (size_t j = 0; j < count; j++)
            MATRIX_AT(system.b, i, j) = MATRIX_AT(plant->jacobian, i, size + inputs[j]);
    return system;
}
