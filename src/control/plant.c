#include "control/plant.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "expr/calculus.h"
#include "sim/system.h"

/* The results are the rates, the inputs, the Jacobian and the pivots. */
static bool build_kernel(Plant *plant, System *system, Error *error)
{
    size_t size = plant->state_size, width = size + plant->input_count;
    size_t result_count = width + size * width + system->pivot_count;
    Expr *arguments = ARENA_NEW(&plant->arena, Expr, 1 + width);
    Expr *results = ARENA_NEW(&plant->arena, Expr, result_count);
    Expr *column = ARENA_NEW(&plant->arena, Expr, size);
    plant->input_uses_time = ARENA_NEW(&plant->arena, bool, plant->input_count);
    plant->arguments = ARENA_NEW(&plant->arena, double, 1 + width);
    plant->rates = ARENA_NEW(&plant->arena, double, result_count);
    if (plant->arena.failed)
        return error_no_memory(error);
    plant->inputs = plant->rates + size;
    plant->jacobian = (Matrix){size, width, plant->rates + width};
    plant->pivots = plant->jacobian.entries + size * width;
    plant->pivot_count = system->pivot_count;

    arguments[0] = system->time;
    for (size_t i = 0; i < size; i++) {
        arguments[1 + i] = system->state[i];
        results[i] = system->rates[i];
        plant->uses_time |= expr_depends_on(system->graph, results[i], system->time);
    }
    for (size_t j = 0; j < plant->input_count; j++) {
        arguments[1 + size + j] = expr_symbol(system->graph, SYMBOL_HELD, j);
        results[size + j] = system->columns[columns_of(plant->setup->model).inputs + j];
        plant->input_uses_time[j] = expr_depends_on(system->graph, results[size + j], system->time);
    }
    for (size_t j = 0; j < width; j++) {
        expr_differentiate_all(system->graph, system->rates, size, arguments[1 + j], column);
        for (size_t i = 0; i < size; i++)
            results[width + i * width + j] = column[i];
    }
    for (size_t i = 0; i < system->pivot_count; i++)
        results[width + size * width + i] = system->pivots[i];
    if (!graph_check(system->graph, error))
        return false;
    plant->kernel = kernel_build(
        &(KernelSpec){system->graph, arguments, 1 + width, results, result_count}, error);
    return plant->kernel != NULL;
}

bool plant_build(Plant *plant, const Setup *setup, Error *error)
{
    const Description *description = &setup->model->description;
    *plant = (Plant){.setup = setup,
                     .state_size = description->variable_count,
                     .input_count = description->input_count};
    System *system = system_build(setup, &(SystemOptions){.inputs = INPUTS_HELD}, error);
    if (!system)
        return false;
    bool built = build_kernel(plant, system, error);
    system_destroy(system);
    return built;
}

void plant_free(Plant *plant)
{
    kernel_destroy(plant->kernel);
    arena_free(&plant->arena);
    *plant = (Plant){0};
}

bool plant_evaluate(Plant *plant, double time, const double *state, const double *efforts,
                    Error *error)
{
    plant->arguments[0] = time;
    memcpy(plant->arguments + 1, state, plant->state_size * sizeof(double));
    for (size_t j = 0; j < plant->input_count; j++)
        plant->arguments[1 + plant->state_size + j] = efforts ? efforts[j] : 0;
    kernel_run(plant->kernel, plant->arguments, plant->rates);

    double heaviest = matrix_largest((Matrix){1, plant->pivot_count, plant->pivots});
    for (size_t i = 0; i < plant->pivot_count; i++)
        if (plant->pivots[i] <= DBL_EPSILON * heaviest)
            return error_set(error, ERROR_INPUT, "the mass matrix is singular");
    Matrix results = {1 + plant->state_size, plant->jacobian.columns, plant->rates};
    return isfinite(matrix_largest(results)) ||
           error_set(error, ERROR_INPUT, "the equations or their derivatives are not finite");
}

/* An entry that is only rounding, as sin(pi) is, comes out as 0. */
static void clear_noise(Matrix matrix)
{
    double noise = 2 * DBL_EPSILON * matrix_largest(matrix);
    for (size_t i = 0; i < matrix.rows * matrix.columns; i++)
        if (fabs(matrix.entries[i]) <= noise)
            matrix.entries[i] = 0;
}

LinearSystem plant_linear(const Plant *plant, Arena *arena, const size_t *inputs, size_t count)
{
    size_t size = plant->state_size;
    LinearSystem system = {matrix_block(arena, plant->jacobian, 0, 0, size, size),
                           matrix_zero(arena, size, count)};
    for (size_t i = 0; i < system.b.rows; i++)
        for (size_t j = 0; j < count; j++)
            MATRIX_AT(system.b, i, j) = MATRIX_AT(plant->jacobian, i, size + inputs[j]);
    clear_noise(system.a);
    clear_noise(system.b);
    return system;
}

bool plant_has_friction(const Setup *setup)
{
    const Model *model = setup->model;
    for (size_t i = 0; i < model->description.friction_count; i++) {
        const Friction *friction = &model->description.frictions[i];
        if (expr_evaluate(model->graph, friction->static_coefficient, setup->parameters) != 0 ||
            expr_evaluate(model->graph, friction->sliding_coefficient, setup->parameters) != 0)
            return true;
    }
    return false;
}
