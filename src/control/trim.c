#include "control/trim.h"

#include <math.h>

#include "base/linear.h"
#include "control/balance.h"

/* A rate counts as 0 if changing the goal's numbers by this share could make it so. That lets
 * 3.1416 stand for pi, but not 3.14. */
#define GOAL_PRECISION 1e-5
/* Terms that cancel to this share of themselves leave 0. */
#define CANCELLED 1e-12
/* In one step, in radians, so that it stays with the nearest solution. */
#define MAX_TURN 0.5

/* From a wrong order of magnitude, a square halves its way in: 1e30 takes 100 steps. */
enum { MAX_STEPS = 150 };

Trim trim_create(Arena *arena, Plant *plant)
{
    return (Trim){arena, plant, ARENA_NEW(arena, double, plant->jacobian.columns),
                  ARENA_NEW(arena, size_t, plant->jacobian.columns), 0};
}

bool trim_evaluate(Trim *trim, Error *error)
{
    Plant *plant = trim->plant;
    if (!plant_evaluate(plant, 0, trim->point, trim->point + plant->state_size, error) ||
        !plant_clear_noise(plant, error))
        return error_prefix(error, "at the goal ");
    return true;
}

/* Constants that cancelled when the equations were built leave no noise to measure, so the start
 * gives a scale besides. */
bool trim_row_vanishes(const Trim *trim, size_t row)
{
    const Plant *plant = trim->plant;
    const size_t size = plant->state_size;
    const double *slopes = &MATRIX_AT(plant->jacobian, row, 0);
    const double scale = linear_dot_size(slopes, trim->point, size) +
                         linear_dot_size(slopes + size, plant->inputs, plant->input_count);
    return fabs(plant->rates[row]) <=
           GOAL_PRECISION * scale + plant->noise[row] +
               CANCELLED * linear_dot_size(slopes, plant->setup->start, size);
}

/* The slopes by the unknowns, and then the residuals, eliminated in balanced units. */
static Echelon eliminate(Arena *arena, const Trim *trim, RowRange rows, const double **units)
{
    const Plant *plant = trim->plant;
    const size_t count = trim->unknown_count, height = rows.end;
    Matrix joint = matrix_zero(arena, height + count + 1, height + count + 1);
    for (size_t i = rows.first; joint.rows && i < height; i++)
        for (size_t k = 0; k < count; k++)
            MATRIX_AT(joint, i, height + k) = MATRIX_AT(plant->jacobian, i, trim->unknowns[k]);
    double *all = balance_units(arena, joint);
    if (!all)
        return (Echelon){0};
    for (size_t i = rows.first; i < height; i++)
        if (fabs(plant->rates[i]) > plant->noise[i] / 16)
            MATRIX_AT(joint, i, height + count) = plant->rates[i];
    all[height + count] = 1;
    *units = all + height;
    Matrix part = matrix_block(arena, joint, 0, height, height, count + 1);
    Echelon echelon = echelon_of(arena, balance_apply(arena, part, all, *units), CANCELLED);
    echelon_pivot_all(&echelon, count);
    return echelon;
}

/* Newton's step. Where several would do, as with two actuators on one joint, it is the shortest. */
static const double *find_step(Arena *arena, const Trim *trim, RowRange rows)
{
    const size_t count = trim->unknown_count;
    const double *units = NULL;
    const Echelon echelon = eliminate(arena, trim, rows, &units);
    Matrix step = matrix_zero(arena, count, 1);
    if (arena->failed || !units)
        return NULL;
    for (size_t k = 0; k < echelon.rank; k++)
        step.entries[echelon.pivots[k]] =
            MATRIX_AT(echelon.rows, k, count) * units[echelon.pivots[k]];
    Matrix idle = echelon_null_space(arena, &echelon).basis, share;
    if (idle.columns <= 1)
        return step.entries;
    idle = matrix_block(arena, idle, 0, 0, count, idle.columns - 1);
    for (size_t k = 0; k < idle.rows; k++)
        for (size_t j = 0; j < idle.columns; j++)
            MATRIX_AT(idle, k, j) *= units[k];
    const Matrix across = matrix_transposed(arena, idle);
    Error ignored;
    if (factor_solve(arena, matrix_product(arena, across, idle),
                     matrix_product(arena, across, step), &share, &ignored))
        step = matrix_sum(arena, step, -1, matrix_product(arena, idle, share));
    return step.entries;
}

/* Returns whether anything moved by more than rounding. */
static bool take_step(Trim *trim, const double *step)
{
    const Description *description = &trim->plant->setup->model->description;
    double share = 1;
    for (size_t k = 0; k < trim->unknown_count; k++)
        if (trim->unknowns[k] < description->coordinate_count &&
            description->variables[trim->unknowns[k]].is_angle && step[k] != 0)
            share = fmin(share, MAX_TURN / fabs(step[k]));
    bool moved = false;
    for (size_t k = 0; k < trim->unknown_count; k++) {
        double *entry = &trim->point[trim->unknowns[k]];
        const double next = *entry - share * step[k];
        moved |= fabs(step[k]) > CANCELLED * fabs(next);
        *entry = fabs(next) > CANCELLED * fabs(*entry) ? next : 0;
    }
    return moved;
}

bool trim_solve(Trim *trim, RowRange rows)
{
    Error ignored;
    bool moved = trim->unknown_count > 0;
    for (int steps = 0;; steps++) {
        /* Off the constraints the accelerations may be undefined, and are not yet needed. */
        if (!trim_evaluate(trim, &ignored) &&
            (rows.first < trim->plant->state_size || ignored.kind != ERROR_INPUT))
            return false;
        if (!moved || steps == MAX_STEPS)
            break;
        Arena arena = {0};
        const double *step = find_step(&arena, trim, rows);
        moved = step && take_step(trim, step);
        trim->arena->failed |= arena.failed;
        arena_free(&arena);
    }
    for (size_t i = rows.first; i < rows.end; i++)
        if (!trim_row_vanishes(trim, i))
            return false;
    return true;
}
