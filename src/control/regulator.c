#include "control/regulator.h"

#include <math.h>

#include "base/number.h"
#include "control/riccati.h"

enum { POLE_DIGITS = 4 };

static bool check_stabilisable(Arena *arena, LinearSystem system, Error *error)
{
    Spectrum fixed;
    if (!linear_fixed_poles(arena, system, &fixed, error))
        return false;
    for (size_t i = 0; i < fixed.count; i++)
        if (fixed.values[i].real >= 0)
            return error_set(error, ERROR_FAILED,
                             "the system is unstabilisable: no input can move its pole at %s",
                             complex_text(fixed.values[i], POLE_DIGITS).text);
    return true;
}

/* A mode that neither grows nor decays, and costs nothing, has no best way to be damped. */
static bool check_weighted(Arena *arena, Matrix a, Matrix q, Error *error)
{
    Spectrum unseen;
    if (!linear_fixed_poles(arena, (LinearSystem){matrix_transposed(arena, a), q}, &unseen, error))
        return false;
    for (size_t i = 0; i < unseen.count; i++)
        if (unseen.values[i].real == 0)
            return error_set(error, ERROR_INPUT,
                             "--q gives no weight to the mode at %s, so the best gain would never "
                             "settle it; use a small weight instead of 0",
                             complex_text(unseen.values[i], POLE_DIGITS).text);
    return true;
}

static Riccati pose(Arena *arena, LinearSystem system, Weights weights, double period)
{
    const Matrix outputs =
        weights.outputs.rows ? weights.outputs : matrix_identity(arena, system.a.rows);
    const Matrix weighted =
        matrix_product(arena, matrix_diagonal(arena, weights.state, outputs.rows), outputs);
    return (Riccati){period > 0 ? linear_increments(arena, system, period) : system, period,
                     matrix_product(arena, matrix_transposed(arena, outputs), weighted),
                     weights.input};
}

bool regulator_step_back(Arena *arena, LinearSystem increments, Weights weights, double period,
                         Matrix *gain, Matrix *cost, Error *error)
{
    Riccati problem = pose(arena, increments, weights, 0);
    problem.period = period;
    return riccati_step_back(arena, problem, cost, gain, error);
}

/* Those of a sampled system are found as z - 1, which shows a slow one to be stable. */
static bool find_poles(Arena *arena, Riccati problem, bool must_be_stable, Regulator *regulator,
                       Error *error)
{
    if (!linear_closed_poles(arena, problem.system, regulator->gain, &regulator->poles, error))
        return false;
    for (size_t i = 0; i < regulator->poles.count; i++) {
        Complex *pole = &regulator->poles.values[i];
        double growth = pole->real;
        if (problem.period > 0) {
            growth += pow(complex_magnitude(*pole), 2) / 2;
            pole->real = fabs(pole->real + 1) > SPECTRUM_PRECISION ? pole->real + 1 : 0;
        }
        if (must_be_stable && growth >= 0)
            return error_set(error, ERROR_FAILED, "rounding leaves a pole at %s",
                             complex_text(*pole, POLE_DIGITS).text);
    }
    return true;
}

static bool design_stable(Arena *arena, LinearSystem system, Weights weights, double period,
                          Regulator *regulator, Error *error)
{
    const Riccati problem = pose(arena, system, weights, period);
    if (!check_stabilisable(arena, system, error) ||
        !check_weighted(arena, system.a, problem.q, error))
        return false;
    if (riccati_solve(arena, problem, &regulator->cost, &regulator->gain, error) &&
        find_poles(arena, problem, true, regulator, error))
        return true;
    if (period > 0)
        return error_prefix(error, "found no stabilising gain for these weights at %s Hz: ",
                            number_rounded(1 / period, 6).text);
    return error_prefix(error, "found no stabilising gain for these weights: ");
}

static bool is_ignorable(Matrix a, Matrix q, const bool *is_dropped, size_t state)
{
    for (size_t i = 0; i < a.rows; i++)
        if (!is_dropped[i] && MATRIX_AT(a, i, state) != 0)
            return false;
    return MATRIX_AT(q, state, state) == 0;
}

/* The states that are left once those are dropped that have no weight, and that nothing else left
 * depends on. If that is none, it is all of them. */
static Subspace select_states(Arena *arena, Matrix a, Matrix q)
{
    bool *is_dropped = ARENA_NEW(arena, bool, a.rows);
    Echelon left = echelon_of(arena, matrix_identity(arena, a.rows), 0);
    if (arena->failed)
        return (Subspace){0};
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t j = 0; j < a.rows; j++)
            if (!is_dropped[j] && is_ignorable(a, q, is_dropped, j))
                changed = is_dropped[j] = true;
    }
    for (size_t j = 0; j < a.rows; j++)
        if (!is_dropped[j])
            echelon_pivot(&left, j, j);
    return left.rank ? echelon_row_space(arena, &left) : echelon_null_space(arena, &left);
}

static Weights weights_within(Arena *arena, Weights weights, Subspace part)
{
    weights.outputs =
        weights.outputs.rows ? matrix_product(arena, weights.outputs, part.basis) : part.basis;
    return weights;
}

/* Makes a regulator for a part into one for the whole. */
static bool widen(Arena *arena, LinearSystem system, Subspace part, Weights weights, double period,
                  Regulator *regulator, Error *error)
{
    if (part.basis.columns == part.basis.rows)
        return true;
    regulator->gain = subspace_widen(arena, part, regulator->gain);
    regulator->cost = subspace_widen_symmetric(arena, part, regulator->cost);
    return find_poles(arena, pose(arena, system, weights, period), false, regulator, error);
}

bool regulator_design(Arena *arena, LinearSystem system, Weights weights, double period,
                      Regulator *regulator, Error *error)
{
    const Subspace part = select_states(arena, system.a, pose(arena, system, weights, 0).q);
    return design_stable(arena, linear_restricted(arena, system, part),
                         weights_within(arena, weights, part), period, regulator, error) &&
           widen(arena, system, part, weights, period, regulator, error);
}

bool regulator_design_within(Arena *arena, LinearSystem system, Subspace part, Weights weights,
                             double period, Regulator *regulator, Error *error)
{
    return regulator_design(arena, linear_restricted(arena, system, part),
                            weights_within(arena, weights, part), period, regulator, error) &&
           widen(arena, system, part, weights, period, regulator, error);
}
