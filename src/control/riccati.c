/* The matrix sign function (Roberts, 1971; Byers, 1987), and then Newton's method. It works through
 * inverses, so it keeps poles that are too slow beside the fastest for a Schur form to place. */
#include "control/riccati.h"

#include <float.h>
#include <math.h>

#include "control/balance.h"

/* A cost is trusted if its last correction is at most this share of it. */
#define TRUSTED_SHARE 1e-5

enum { MAX_SIGN_STEPS = 100, MAX_NEWTON_STEPS = 60 };

static Matrix symmetric_part(Arena *arena, Matrix a)
{
    return matrix_scaled(arena, 0.5, matrix_sum(arena, a, 1, matrix_transposed(arena, a)));
}

/* a' x a */
static Matrix congruent(Arena *arena, Matrix a, Matrix x)
{
    return matrix_product(arena, matrix_transposed(arena, a), matrix_product(arena, x, a));
}

/* Takes `a` to its sign. For a stable `a`, a `source` c becomes 2x, where a'x + x a + c = 0. */
static bool iterate_sign(Arena *arena, Matrix *a, Matrix *source, Error *error)
{
    double previous = INFINITY;
    for (int step = 0; step < MAX_SIGN_STEPS; step++) {
        Matrix inverse;
        double mean;
        if (!factor_inverse(arena, *a, &inverse, &mean, error))
            break;
        const Matrix half = matrix_scaled(arena, 0.5 / mean, *a);
        *a = matrix_sum(arena, half, mean / 2, inverse);
        if (source)
            *source = matrix_sum(arena, matrix_scaled(arena, 0.5 / mean, *source), mean / 2,
                                 congruent(arena, inverse, *source));
        const double change = matrix_largest(matrix_sum(arena, *a, -2, half)) / matrix_largest(*a);
        if (change <= TRUSTED_SHARE && change >= previous / 2)
            return true;
        previous = change;
    }
    if (arena->failed)
        return error_no_memory(error);
    return error_set(error, ERROR_FAILED, "a pole lies on the edge of stability");
}

/* R^-1 B' */
static Matrix weighted_transpose(Arena *arena, Matrix b, const double *r)
{
    return balance_apply(arena, matrix_transposed(arena, b), r, NULL);
}

/* [A -B R^-1 B'; -Q -A'], with the weights of one period if it is sampled. */
static Matrix hamiltonian_of(Arena *arena, Riccati problem)
{
    const Matrix a = problem.system.a, b = problem.system.b;
    const double span = problem.period > 0 ? problem.period : 1;
    const Matrix reach = matrix_product(arena, b, weighted_transpose(arena, b, problem.r));
    return matrix_from_blocks(arena, a, matrix_scaled(arena, -1 / span, reach),
                              matrix_scaled(arena, -span, problem.q),
                              matrix_scaled(arena, -1, matrix_transposed(arena, a)));
}

/* An input that is nearly free makes the pencil singular to rounding. The cost for a dearer one
 * still gives a stabilising gain, which is all that Newton's method needs to start from. */
static double *starting_input_weights(Arena *arena, Riccati problem)
{
    const double cheapest = 1e-6; /* beside the cost of the change that it makes in one step */
    const Matrix change = congruent(arena, problem.system.b, problem.q);
    double *raised = ARENA_NEW(arena, double, change.rows);
    for (size_t j = 0; raised && j < change.rows; j++)
        raised[j] = fmax(problem.r[j], cheapest * MATRIX_AT(change, j, j));
    return raised;
}

/* The Cayley transform of the symplectic pencil maps the unit disc to the left half plane, and
 * needs no inverse of the sampled A, which a stiff system makes singular. */
static bool transform_pencil(Arena *arena, Matrix *hamiltonian, Error *error)
{
    Matrix sum = matrix_scaled(arena, 1, *hamiltonian);
    for (size_t i = 0; i < sum.rows; i++) {
        for (size_t j = sum.rows / 2; j < sum.rows; j++)
            MATRIX_AT(sum, i, j) *= -1;
        MATRIX_AT(sum, i, i) += 2;
    }
    return factor_solve(arena, sum, *hamiltonian, hamiltonian, error);
}

/* The stable subspace of the Hamiltonian matrix H is spanned by [I; P], and sign(H) + I is 0 on it.
 */
static bool estimate_cost(Arena *arena, Riccati problem, Matrix *cost, Error *error)
{
    const size_t size = problem.q.rows;
    if (problem.period > 0)
        problem.r = starting_input_weights(arena, problem);
    Matrix sign = hamiltonian_of(arena, problem);
    const double *units = balance_units(arena, sign);
    sign = balance_apply(arena, sign, units, units);
    if ((problem.period > 0 && !transform_pencil(arena, &sign, error)) ||
        !iterate_sign(arena, &sign, NULL, error))
        return false;
    sign = matrix_sum(arena, sign, 1, matrix_identity(arena, 2 * size));
    if (!factor_least_squares(arena, matrix_block(arena, sign, 0, size, 2 * size, size),
                              matrix_block(arena, sign, 0, 0, 2 * size, size), cost, error))
        return false;
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++)
            MATRIX_AT(*cost, i, j) *= -units[size + i] / units[j];
    *cost = symmetric_part(arena, *cost);
    return !arena->failed || error_no_memory(error);
}

/* The best gain against a cost to come. */
static bool find_gain(Arena *arena, Riccati problem, Matrix cost, Matrix *gain, Error *error)
{
    const Matrix a = problem.system.a, b = problem.system.b;
    if (problem.period == 0) {
        *gain = matrix_product(arena, weighted_transpose(arena, b, problem.r), cost);
        return !arena->failed || error_no_memory(error);
    }
    const Matrix reach = matrix_product(arena, matrix_transposed(arena, b), cost);
    const Matrix curvature = matrix_sum(arena, matrix_product(arena, reach, b), problem.period,
                                        matrix_diagonal(arena, problem.r, b.columns));
    return factor_solve(arena, curvature,
                        matrix_sum(arena, reach, 1, matrix_product(arena, reach, a)), gain, error);
}

/* How the cost to come grows, backwards in time: its rate, or its change over a period. */
static Matrix cost_change(Arena *arena, Riccati problem, Matrix cost, Matrix gain)
{
    const Matrix closed = linear_closed_loop(arena, problem.system, gain);
    const Matrix r = matrix_diagonal(arena, problem.r, gain.rows);
    const Matrix running = matrix_sum(arena, problem.q, 1, congruent(arena, gain, r));
    Matrix change = matrix_scaled(arena, 2, matrix_product(arena, cost, closed));
    if (problem.period > 0)
        change = matrix_sum(arena, change, 1, congruent(arena, closed, cost));
    return symmetric_part(
        arena, matrix_sum(arena, change, problem.period > 0 ? problem.period : 1, running));
}

bool riccati_step_back(Arena *arena, Riccati problem, Matrix *cost, Matrix *gain, Error *error)
{
    if (!find_gain(arena, problem, *cost, gain, error))
        return false;
    *cost = matrix_sum(arena, *cost, 1, cost_change(arena, problem, *cost, *gain));
    return !arena->failed || error_no_memory(error);
}

/* Newton's correction solves the closed loop's Lyapunov equation. */
static bool find_correction(Arena *arena, Riccati problem, Matrix cost, Matrix gain,
                            Matrix *correction, Error *error)
{
    Matrix closed = linear_closed_loop(arena, problem.system, gain);
    Matrix source = cost_change(arena, problem, cost, gain);
    if (problem.period > 0) {
        /* The Cayley transform again, from the discrete equation to the continuous one. */
        Matrix identity = matrix_identity(arena, cost.rows), inverse;
        if (!factor_solve(arena, matrix_sum(arena, closed, 2, identity), identity, &inverse, error))
            return false;
        closed = matrix_product(arena, closed, inverse);
        source = matrix_scaled(arena, 2, congruent(arena, inverse, source));
    }
    if (!iterate_sign(arena, &closed, &source, error))
        return false;
    *correction = symmetric_part(arena, matrix_scaled(arena, 0.5, source));
    return !arena->failed || error_no_memory(error);
}

/* The largest change of an entry, beside what the cost's diagonal lets that entry be. A state that
 * costs nothing has only rounding there, so it is held to the others. */
static double relative_size(Matrix correction, Matrix cost)
{
    const double least = SPECTRUM_PRECISION * matrix_largest(cost);
    double largest = 0;
    for (size_t i = 0; i < cost.rows; i++)
        for (size_t j = 0; j < cost.rows; j++)
            largest = fmax(largest, fabs(MATRIX_AT(correction, i, j)) /
                                        sqrt(fmax(MATRIX_AT(cost, i, i), least) *
                                             fmax(MATRIX_AT(cost, j, j), least)));
    return largest;
}

/* It goes on until rounding stops its corrections from shrinking. */
static bool refine(Arena *arena, Riccati problem, Matrix *cost, Matrix *gain, Error *error)
{
    double previous = INFINITY;
    for (int step = 0; step < MAX_NEWTON_STEPS; step++) {
        Matrix correction;
        if (!find_gain(arena, problem, *cost, gain, error) ||
            !find_correction(arena, problem, *cost, *gain, &correction, error))
            return false;
        const double size = relative_size(correction, *cost);
        if (size <= TRUSTED_SHARE && (size >= previous / 2 || size <= DBL_EPSILON))
            return true;
        *cost = matrix_sum(arena, *cost, 1, correction);
        previous = size;
    }
    return error_set(error, ERROR_FAILED, "rounding swamps the Riccati equation");
}

bool riccati_solve(Arena *arena, Riccati problem, Matrix *cost, Matrix *gain, Error *error)
{
    const size_t size = problem.q.rows;
    double *units = balance_units(arena, hamiltonian_of(arena, problem));
    if (!units)
        return error_no_memory(error);
    /* A change of the state's units is the opposite change for its costate. */
    double *inverse = units + size;
    for (size_t i = 0; i < size; i++) {
        units[i] = exp2(round(log2(units[i] / inverse[i]) / 2));
        inverse[i] = 1 / units[i];
    }
    problem.system.a = balance_apply(arena, problem.system.a, units, units);
    problem.system.b = balance_apply(arena, problem.system.b, units, NULL);
    problem.q = balance_apply(arena, problem.q, inverse, units);
    if (!estimate_cost(arena, problem, cost, error) || !refine(arena, problem, cost, gain, error))
        return false;
    *cost = balance_apply(arena, *cost, units, inverse);
    *gain = balance_apply(arena, *gain, NULL, inverse);
    return !arena->failed || error_no_memory(error);
}
