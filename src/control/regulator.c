/* The Riccati equations are solved by Laub's Schur method (IEEE Trans. Automatic Control, 1979). */
#include "control/regulator.h"

#include <math.h>

#include "base/number.h"

/* A cost is trusted if its last correction is at most this share of it. */
#define TRUSTED_SHARE 1e-5

enum { POLE_DIGITS = 4, MAX_NEWTON_STEPS = 30 };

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
static bool check_weighted(Arena *arena, LinearSystem system, Weights weights, Error *error)
{
    Matrix q = matrix_diagonal(arena, weights.state, system.a.rows);
    Spectrum unseen;
    if (!linear_fixed_poles(arena, (LinearSystem){matrix_transposed(arena, system.a), q}, &unseen,
                            error))
        return false;
    for (size_t i = 0; i < unseen.count; i++)
        if (unseen.values[i].real == 0)
            return error_set(error, ERROR_INPUT,
                             "--q gives no weight to the mode at %s, so the best gain would never "
                             "settle it; use a small weight instead of 0",
                             complex_text(unseen.values[i], POLE_DIGITS).text);
    return true;
}

/* R^-1 B' */
static Matrix weighted_transpose(Arena *arena, Matrix b, const double *input_weights)
{
    Matrix result = matrix_transposed(arena, b);
    for (size_t i = 0; i < result.rows; i++)
        for (size_t j = 0; j < result.columns; j++)
            MATRIX_AT(result, i, j) /= input_weights[i];
    return result;
}

static Matrix symmetric_part(Arena *arena, Matrix a)
{
    return matrix_scaled(arena, 0.5, matrix_sum(arena, a, 1, matrix_transposed(arena, a)));
}

/* The stable subspace of the Hamiltonian matrix is spanned by [I; P]. */
static bool cost_from_hamiltonian(Arena *arena, Matrix hamiltonian, Matrix *cost, Error *error)
{
    size_t size = hamiltonian.rows / 2;
    Matrix basis;
    if (!factor_stable_subspace(arena, hamiltonian, &basis, error))
        return false;
    if (basis.columns != size)
        return error_set(error, ERROR_FAILED, "a pole lies on the edge of stability");
    basis = matrix_transposed(arena, basis);
    if (!factor_solve(arena, matrix_block(arena, basis, 0, 0, size, size),
                      matrix_block(arena, basis, 0, size, size, size), cost, error))
        return false;
    *cost = symmetric_part(arena, *cost);
    return true;
}

static bool solve_continuous(Arena *arena, LinearSystem system, Weights weights, Matrix *cost,
                             Error *error)
{
    Matrix reach = weighted_transpose(arena, system.b, weights.input);
    Matrix hamiltonian = matrix_from_blocks(
        arena, system.a, matrix_scaled(arena, -1, matrix_product(arena, system.b, reach)),
        matrix_scaled(arena, -1, matrix_diagonal(arena, weights.state, system.a.rows)),
        matrix_scaled(arena, -1, matrix_transposed(arena, system.a)));
    return cost_from_hamiltonian(arena, hamiltonian, cost, error);
}

bool regulator_step_back(Arena *arena, LinearSystem sampled, Weights weights, double period,
                         Matrix *gain, Matrix *cost, Error *error)
{
    Matrix q = matrix_diagonal(arena, weights.state, sampled.a.rows);
    Matrix r = matrix_diagonal(arena, weights.input, sampled.b.columns);
    Matrix reach = matrix_product(arena, matrix_transposed(arena, sampled.b), *cost);
    Matrix curvature = matrix_sum(arena, matrix_product(arena, reach, sampled.b), period, r);
    if (!factor_solve(arena, curvature, matrix_product(arena, reach, sampled.a), gain, error))
        return false;
    Matrix closed = matrix_sum(arena, sampled.a, -1, matrix_product(arena, sampled.b, *gain));
    Matrix later = matrix_product(arena, matrix_transposed(arena, sampled.a),
                                  matrix_product(arena, *cost, closed));
    *cost = symmetric_part(arena, matrix_sum(arena, later, period, q));
    return !arena->failed || error_no_memory(error);
}

/* An input that is nearly free makes the pencil singular to rounding. The cost for a dearer one
 * still gives a stabilising gain, which is all that Newton's method needs to start from. */
static double *starting_input_weights(Arena *arena, Matrix b, Weights weights)
{
    const double cheapest = 1e-6; /* beside the cost of the change that it makes in one step */
    double *raised = arena_duplicate(arena, weights.input, b.columns, sizeof(double));
    for (size_t i = 0; raised && i < b.rows; i++)
        for (size_t j = 0; j < b.columns; j++)
            raised[j] = fmax(raised[j], cheapest * weights.state[i] * pow(MATRIX_AT(b, i, j), 2));
    return raised;
}

/* The Cayley transform of the symplectic pencil maps the unit disc to the left half plane, and
 * needs no inverse of A, which a stiff system makes singular. */
static bool solve_sampled(Arena *arena, LinearSystem sampled, Weights weights, double period,
                          Matrix *cost, Error *error)
{
    size_t size = sampled.a.rows;
    Matrix identity = matrix_identity(arena, size), zero = matrix_zero(arena, size, size);
    Matrix q = matrix_scaled(arena, -period, matrix_diagonal(arena, weights.state, size));
    const double *r = starting_input_weights(arena, sampled.b, weights);
    if (!r)
        return error_no_memory(error);
    Matrix reach = matrix_product(arena, sampled.b, weighted_transpose(arena, sampled.b, r));
    Matrix left = matrix_from_blocks(arena, sampled.a, zero, q, identity);
    Matrix right = matrix_from_blocks(arena, identity, matrix_scaled(arena, 1 / period, reach),
                                      zero, matrix_transposed(arena, sampled.a));
    Matrix hamiltonian;
    return factor_solve(arena, matrix_sum(arena, left, 1, right),
                        matrix_sum(arena, left, -1, right), &hamiltonian, error) &&
           cost_from_hamiltonian(arena, hamiltonian, cost, error);
}

/* These two give the gain for the regulator's cost, and Newton's correction to that cost. */
static bool correct_continuous(Arena *arena, LinearSystem system, Weights weights,
                               Regulator *regulator, Matrix *correction, Error *error)
{
    Matrix cost = regulator->cost;
    regulator->gain =
        matrix_product(arena, weighted_transpose(arena, system.b, weights.input), cost);
    Matrix feedback = matrix_product(arena, system.b, regulator->gain);
    Matrix half = matrix_product(arena, cost, matrix_sum(arena, feedback, -2, system.a));
    Matrix residual = matrix_sum(arena, symmetric_part(arena, half), -1,
                                 matrix_diagonal(arena, weights.state, cost.rows));
    return factor_lyapunov(arena, matrix_sum(arena, system.a, -1, feedback), residual, correction,
                           error);
}

static bool correct_sampled(Arena *arena, LinearSystem sampled, Weights weights, double period,
                            Regulator *regulator, Matrix *correction, Error *error)
{
    Matrix earlier = regulator->cost, identity = matrix_identity(arena, earlier.rows), inverse;
    if (!regulator_step_back(arena, sampled, weights, period, &regulator->gain, &earlier, error))
        return false;
    Matrix closed =
        matrix_sum(arena, sampled.a, -1, matrix_product(arena, sampled.b, regulator->gain));
    if (!factor_solve(arena, matrix_sum(arena, closed, 1, identity), identity, &inverse, error))
        return false;
    /* The Cayley transform again, from the discrete Lyapunov equation to the continuous one. */
    Matrix residual =
        matrix_product(arena, matrix_sum(arena, regulator->cost, -1, earlier), inverse);
    residual = matrix_product(arena, matrix_transposed(arena, inverse), residual);
    return factor_lyapunov(arena, matrix_sum(arena, identity, -2, inverse),
                           matrix_scaled(arena, 2, residual), correction, error);
}

/* Where the poles span many decades the Schur vectors can be off by per cent, which Newton's method
 * mends. It goes on until rounding stops its corrections from shrinking. */
static bool refine_by_newton(Arena *arena, LinearSystem system, Weights weights, double period,
                             Regulator *regulator, Error *error)
{
    double previous = INFINITY;
    for (int step = 0;; step++) {
        Matrix correction;
        if (!(period > 0
                  ? correct_sampled(arena, system, weights, period, regulator, &correction, error)
                  : correct_continuous(arena, system, weights, regulator, &correction, error)))
            return false;
        double size = matrix_largest(correction);
        if (size <= TRUSTED_SHARE * matrix_largest(regulator->cost) && size >= previous / 2)
            return true;
        if (step == MAX_NEWTON_STEPS)
            return size <= TRUSTED_SHARE * matrix_largest(regulator->cost) ||
                   error_set(error, ERROR_FAILED, "rounding swamps the Riccati equation");
        regulator->cost = matrix_sum(arena, regulator->cost, 1, symmetric_part(arena, correction));
        previous = size;
    }
}

static bool check_stable(const Spectrum *poles, bool is_sampled, Error *error)
{
    for (size_t i = 0; i < poles->count; i++) {
        Complex pole = poles->values[i];
        if (is_sampled ? hypot(pole.real, pole.imaginary) >= 1 : pole.real >= 0)
            return error_set(error, ERROR_FAILED, "rounding leaves a pole at %s",
                             complex_text(pole, POLE_DIGITS).text);
    }
    return true;
}

static bool design_stable(Arena *arena, LinearSystem system, Weights weights, double period,
                          Regulator *regulator, Error *error)
{
    if (!check_stabilisable(arena, system, error) || !check_weighted(arena, system, weights, error))
        return false;
    bool is_sampled = period > 0;
    if (is_sampled)
        system = linear_sampled(arena, system, period);
    if ((is_sampled ? solve_sampled(arena, system, weights, period, &regulator->cost, error)
                    : solve_continuous(arena, system, weights, &regulator->cost, error)) &&
        refine_by_newton(arena, system, weights, period, regulator, error) &&
        linear_closed_poles(arena, system, regulator->gain, &regulator->poles, error) &&
        check_stable(&regulator->poles, is_sampled, error))
        return true;
    if (is_sampled)
        return error_prefix(error, "found no stabilising gain for these weights at %s Hz: ",
                            number_rounded(1 / period, 6).text);
    return error_prefix(error, "found no stabilising gain for these weights: ");
}

static bool is_ignorable(Matrix a, const double *weights, const bool *is_dropped, size_t state)
{
    double negligible = 1e-14 * matrix_largest(a); /* as the sine of pi is */
    for (size_t i = 0; i < a.rows; i++)
        if (!is_dropped[i] && fabs(MATRIX_AT(a, i, state)) > negligible)
            return false;
    return weights[state] == 0;
}

/* The rows of the identity for the states that are left once those are dropped that have no weight,
 * and that nothing else left depends on. If that is none, it is all of them. */
static Matrix select_states(Arena *arena, Matrix a, const double *weights)
{
    bool *is_dropped = ARENA_NEW(arena, bool, a.rows);
    Matrix selection = matrix_zero(arena, a.rows, a.rows);
    if (arena->failed)
        return selection;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t j = 0; j < a.rows; j++)
            if (!is_dropped[j] && is_ignorable(a, weights, is_dropped, j))
                changed = is_dropped[j] = true;
    }
    selection.rows = 0;
    for (size_t j = 0; j < a.rows; j++)
        if (!is_dropped[j])
            MATRIX_AT(selection, selection.rows++, j) = 1;
    return selection.rows ? selection : matrix_identity(arena, a.rows);
}

bool regulator_design(Arena *arena, LinearSystem system, Weights weights, double period,
                      Regulator *regulator, Error *error)
{
    Matrix narrow = select_states(arena, system.a, weights.state);
    if (narrow.rows == system.a.rows)
        return design_stable(arena, system, weights, period, regulator, error);

    Matrix widen = matrix_transposed(arena, narrow);
    LinearSystem part = {matrix_product(arena, narrow, matrix_product(arena, system.a, widen)),
                         matrix_product(arena, narrow, system.b)};
    Matrix q = {system.a.rows, 1,
                arena_duplicate(arena, weights.state, system.a.rows, sizeof(double))};
    weights.state = matrix_product(arena, narrow, q).entries;
    if (arena->failed)
        return error_no_memory(error);
    if (!design_stable(arena, part, weights, period, regulator, error))
        return false;
    regulator->gain = matrix_product(arena, regulator->gain, narrow);
    regulator->cost = matrix_product(arena, widen, matrix_product(arena, regulator->cost, narrow));
    return linear_closed_poles(arena, period > 0 ? linear_sampled(arena, system, period) : system,
                               regulator->gain, &regulator->poles, error);
}
