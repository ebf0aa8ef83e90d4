#include "control/plant.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "expr/calculus.h"

/* The results are the rates, the inputs, the Jacobian's entries and the pivots. */
bool plant_build(Plant *plant, const Setup *setup, Error *error)
{
    const Description *description = &setup->model->description;
    const size_t size = description->variable_count, width = size + description->input_count;
    const SystemOptions options = {.omit_contacts_and_friction = true, .inputs = INPUTS_HELD};
    *plant = (Plant){.setup = setup, .state_size = size, .input_count = description->input_count};
    if (!equations_build(&plant->equations, setup, &options, error))
        return false;
    System *system = plant->equations.system;
    if (!system_jacobian(system, system->rates, size, &plant->sparse, error))
        return false;

    Arena *arena = &plant->equations.arena;
    const size_t pivots = width + plant->sparse.count, count = pivots + system->pivot_count;
    Expr *results = ARENA_NEW(arena, Expr, count);
    plant->input_uses_time = ARENA_NEW(arena, bool, plant->input_count);
    plant->rates = ARENA_NEW(arena, double, count);
    plant->jacobian = matrix_zero(arena, size, width);
    if (arena->failed)
        return error_no_memory(error);
    plant->inputs = plant->rates + size;
    memcpy(results, system->rates, size * sizeof(Expr));
    memcpy(results + size, system->columns + columns_of(setup->model).inputs,
           plant->input_count * sizeof(Expr));
    memcpy(results + width, plant->sparse.values, plant->sparse.count * sizeof(Expr));
    memcpy(results + pivots, system->pivots, system->pivot_count * sizeof(Expr));
    for (size_t i = 0; i < size; i++)
        plant->uses_time |= expr_depends_on(system->graph, results[i], system->time);
    for (size_t j = 0; j < plant->input_count; j++)
        plant->input_uses_time[j] = expr_depends_on(system->graph, results[size + j], system->time);
    plant->kernel = equations_kernel(&plant->equations, results, count, error);
    return plant->kernel != NULL;
}

bool plant_evaluate(Plant *plant, double time, const double *state, const double *efforts,
                    Error *error)
{
    equations_run(&plant->equations, plant->kernel, time, state, efforts, plant->rates);
    const Jacobian *sparse = &plant->sparse;
    const double *values = plant->inputs + plant->input_count, *pivots = values + sparse->count;
    for (size_t e = 0; e < sparse->count; e++)
        MATRIX_AT(plant->jacobian, sparse->entries[e].row, sparse->entries[e].column) = values[e];

    const size_t pivot_count = plant->equations.system->pivot_count;
    double heaviest = linear_largest(pivots, pivot_count);
    for (size_t i = 0; i < pivot_count; i++)
        if (pivots[i] <= DBL_EPSILON * heaviest)
            return error_set(error, ERROR_INPUT, "the mass matrix is singular");
    return isfinite(linear_largest(plant->rates, (size_t)(pivots - plant->rates))) ||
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
