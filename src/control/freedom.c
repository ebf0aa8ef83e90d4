#include "control/freedom.h"

#include <math.h>

#include "base/linear.h"
#include "sim/constraints.h"

/* Rows that cancel to this share of their entries say the same thing. */
#define REDUNDANT_SHARE 1e-12

bool freedom_assemble(const Setup *setup, const bool *is_named, double *state, Error *error)
{
    for (size_t i = 0; i < setup->model->description.coordinate_count; i++)
        state[i] = is_named[i] ? state[i] : setup->start[i];
    Constraints *constraints = constraints_create(setup, error);
    const bool good = constraints && constraints_assemble(constraints, 0, state, is_named, error);
    constraints_destroy(constraints);
    return good;
}

/* Where something rolls, the velocities to keep are those of the coordinates that cause a force: a
 * bicycle's lean and steer, and not its yaw. */
static const bool *choose_preferred(Arena *arena, const Plant *plant)
{
    const Description *description = &plant->setup->model->description;
    const size_t count = description->coordinate_count;
    bool *preferred = ARENA_NEW(arena, bool, description->variable_count);
    bool rolls = false;
    for (size_t k = 0; k < description->constraint_count; k++)
        rolls |= description->constraints[k].on_velocities;
    for (size_t j = 0; preferred && rolls && j < count; j++)
        for (size_t i = count; i < 2 * count; i++)
            preferred[count + j] |= MATRIX_AT(plant->jacobian, i, j) != 0;
    return preferred;
}

/* Marks the entries of the state that the constraints are not solved for. */
static bool choose_free(Arena *arena, const Plant *plant, const double *state, bool *is_free,
                        Error *error)
{
    const size_t size = plant->state_size;
    double *copy = arena_duplicate(arena, state, size, sizeof *state);
    double *basis = ARENA_NEW(arena, double, (size * size));
    size_t *independent = ARENA_NEW(arena, size_t, size);
    const bool *preferred = choose_preferred(arena, plant);
    if (arena->failed)
        return error_no_memory(error);
    Constraints *constraints = constraints_create(plant->setup, error);
    const bool good = constraints && constraints_assemble(constraints, 0, copy, NULL, error) &&
                      constraints_basis(constraints, preferred, basis, independent, error);
    for (size_t k = 0; good && k < constraints_dimension(constraints); k++)
        is_free[independent[k]] = true;
    constraints_destroy(constraints);
    return good;
}

/* The basis is made again from the plant's own slopes, whose zeros are exact. */
bool freedom_find(Arena *arena, const Plant *plant, const double *state, Subspace *allowed,
                  Error *error)
{
    const size_t size = plant->state_size, rows = plant->jacobian.rows - size;
    bool *is_free = ARENA_NEW(arena, bool, size);
    if (rows && !choose_free(arena, plant, state, is_free, error))
        return error_prefix(error, "at the goal ");
    Matrix slopes = matrix_block(arena, plant->jacobian, size, 0, rows, size);
    Echelon echelon = echelon_of(arena, slopes, REDUNDANT_SHARE);
    /* Each row is measured against its steepest slope, and the gaps are solved before the rates. */
    const size_t count = plant->setup->model->description.coordinate_count;
    for (size_t j = 0; !arena->failed && j < 2 * count; j++) {
        const size_t end = j < count ? rows / 2 : rows;
        size_t best = end;
        double best_share = 0;
        for (size_t i = echelon.rank; !is_free[j] && i < end; i++) {
            const double *part = &MATRIX_AT(echelon.rows, i, j < count ? 0 : count);
            const double share = fabs(MATRIX_AT(echelon.rows, i, j)) / linear_largest(part, count);
            if (share > best_share) {
                best_share = share;
                best = i;
            }
        }
        if (best < end)
            echelon_pivot(&echelon, best, j);
    }
    *allowed = echelon_null_space(arena, &echelon);
    return !arena->failed || error_no_memory(error);
}
