#include "control/linear_system.h"

#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "control/balance.h"

/* A direction counts as reached if this share of its terms is left. Rounding stays well below. */
#define NEW_SHARE 1e-10

/* [A B; 0 0] */
static Matrix joint_matrix(Arena *arena, LinearSystem system)
{
    size_t size = system.a.rows, inputs = system.b.columns;
    return matrix_from_blocks(arena, system.a, system.b, matrix_zero(arena, inputs, size),
                              matrix_zero(arena, inputs, inputs));
}

LinearSystem linear_increments(Arena *arena, LinearSystem continuous, double period)
{
    size_t size = continuous.a.rows;
    Matrix step =
        matrix_expm1(arena, matrix_scaled(arena, period, joint_matrix(arena, continuous)));
    return (LinearSystem){matrix_block(arena, step, 0, 0, size, size),
                          matrix_block(arena, step, 0, size, size, continuous.b.columns)};
}

/* Adds A times `vector` as the next row, if that is new. */
static void add_image(Echelon *reached, Matrix a, const double *vector)
{
    const size_t row = reached->rank;
    for (size_t i = 0; i < a.rows; i++) {
        double value = 0, error = 0;
        for (size_t j = 0; j < a.columns; j++) {
            value += MATRIX_AT(a, i, j) * vector[j];
            error += NEW_SHARE * fabs(MATRIX_AT(a, i, j) * vector[j]);
        }
        MATRIX_AT(reached->rows, row, i) = fabs(value) > error ? value : 0;
        MATRIX_AT(reached->errors, row, i) = error;
    }
    echelon_reduce(reached, row);
    echelon_pivot_largest(reached, row + 1, a.rows);
    echelon_reset_errors(reached, NEW_SHARE);
}

/* The staircase algorithm: powers of A, as in the textbook's rank test, would lose the slow modes
 * to rounding. The rows span what is reached, in the user's units. */
static Echelon find_reached(Arena *arena, LinearSystem system)
{
    const size_t size = system.a.rows;
    const double *units = balance_units(arena, joint_matrix(arena, system));
    Matrix a = balance_apply(arena, system.a, units, units);
    Matrix b = balance_apply(arena, system.b, units, NULL);
    Matrix axes = matrix_identity(arena, b.columns);
    Echelon reached = echelon_of(arena, matrix_zero(arena, size, size), NEW_SHARE);
    if (arena->failed)
        return reached;
    for (size_t j = 0; j < b.columns && reached.rank < size; j++)
        add_image(&reached, b, &MATRIX_AT(axes, j, 0));
    for (size_t k = 0; k < reached.rank && reached.rank < size; k++)
        add_image(&reached, a, &MATRIX_AT(reached.rows, k, 0));
    for (size_t k = 0; k < reached.rank; k++)
        for (size_t i = 0; i < size; i++)
            MATRIX_AT(reached.rows, k, i) *= units[i] / units[reached.pivots[k]];
    return reached;
}

Subspace linear_reachable(Arena *arena, LinearSystem system)
{
    Echelon reached = find_reached(arena, system);
    if (arena->failed)
        return (Subspace){0};
    const size_t count = reached.rank;
    reached.rank = 0;
    echelon_reset_errors(&reached, NEW_SHARE);
    for (size_t j = 0; j < system.a.rows; j++)
        for (size_t i = reached.rank; i < count; i++)
            if (MATRIX_AT(reached.rows, i, j) != 0)
                echelon_pivot(&reached, i, j);
    return echelon_row_space(arena, &reached);
}

LinearSystem linear_restricted(Arena *arena, LinearSystem system, Subspace subspace)
{
    return (LinearSystem){subspace_restrict(arena, subspace, system.a, SPECTRUM_PRECISION),
                          subspace_rows(arena, subspace, system.b)};
}

/* They belong to the combinations of the state that are 0 wherever the inputs can take it. */
bool linear_fixed_poles(Arena *arena, LinearSystem system, Spectrum *poles, Error *error)
{
    const Echelon reached = find_reached(arena, system);
    Matrix fixed = subspace_restrict(arena, echelon_null_space(arena, &reached),
                                     matrix_transposed(arena, system.a), NEW_SHARE);
    return spectrum_find(arena, fixed, poles, error);
}

Matrix linear_closed_loop(Arena *arena, LinearSystem system, Matrix gain)
{
    return matrix_sum(arena, system.a, -1, matrix_product(arena, system.b, gain));
}

bool linear_closed_poles(Arena *arena, LinearSystem system, Matrix gain, Spectrum *poles,
                         Error *error)
{
    return spectrum_find(arena, linear_closed_loop(arena, system, gain), poles, error);
}

ComplexText complex_text(Complex value, int significant_digits)
{
    ComplexText result;
    NumberText real = number_rounded(value.real, significant_digits);
    if (value.imaginary == 0)
        snprintf(result.text, sizeof result.text, "%s", real.text);
    else
        snprintf(result.text, sizeof result.text, "%s%c%si", real.text,
                 value.imaginary < 0 ? '-' : '+',
                 number_rounded(fabs(value.imaginary), significant_digits).text);
    return result;
}
