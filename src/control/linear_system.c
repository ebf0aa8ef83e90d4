#include "control/linear_system.h"

#include <math.h>
#include <stdio.h>

#include "base/linear.h"
#include "base/number.h"

/* A direction counts as reached if this share of it is new. Rounding stays well below. */
#define NEW_SHARE 1e-10

LinearSystem linear_sampled(Arena *arena, LinearSystem continuous, double period)
{
    size_t size = continuous.a.rows, inputs = continuous.b.columns;
    Matrix joint =
        matrix_from_blocks(arena, continuous.a, continuous.b, matrix_zero(arena, inputs, size),
                           matrix_zero(arena, inputs, inputs));
    Matrix step = matrix_exponential(arena, matrix_scaled(arena, period, joint));
    return (LinearSystem){matrix_block(arena, step, 0, 0, size, size),
                          matrix_block(arena, step, 0, size, size, inputs)};
}

/* Adds what is new in `vector` as a further orthonormal row, if that is longer than `least`. */
static void extend_basis(Matrix *basis, double *vector, double least)
{
    size_t size = basis->columns;
    /* Gram-Schmidt keeps orthogonality only when done twice. */
    for (size_t pass = 0; pass < 2 * basis->rows; pass++) {
        const double *row = &MATRIX_AT(*basis, pass % basis->rows, 0);
        linear_add_scaled(vector, -linear_dot(row, vector, size), row, size);
    }
    double length = sqrt(linear_dot(vector, vector, size));
    if (basis->rows == size || !(length > least))
        return;
    for (size_t i = 0; i < size; i++)
        MATRIX_AT(*basis, basis->rows, i) = vector[i] / length;
    basis->rows++;
}

/* The orthogonal staircase: powers of A, as in the textbook's rank test, would lose the slow modes
 * to rounding. */
bool linear_fixed_poles(Arena *arena, LinearSystem system, Spectrum *poles, Error *error)
{
    size_t size = system.a.rows;
    Matrix basis = matrix_zero(arena, size, size);
    Matrix inputs = matrix_transposed(arena, system.b), axes = matrix_identity(arena, size);
    double *image = ARENA_NEW(arena, double, size);
    if (arena->failed)
        return error_no_memory(error);
    basis.rows = 0;
    for (size_t j = 0; j < inputs.rows; j++) {
        double *column = &MATRIX_AT(inputs, j, 0);
        extend_basis(&basis, column, NEW_SHARE * sqrt(linear_dot(column, column, size)));
    }
    double scale = matrix_largest(system.a);
    for (size_t k = 0; k < basis.rows; k++) {
        for (size_t i = 0; i < size; i++)
            image[i] = linear_dot(&MATRIX_AT(system.a, i, 0), &MATRIX_AT(basis, k, 0), size);
        extend_basis(&basis, image, NEW_SHARE * scale);
    }
    size_t reached = basis.rows;
    /* While the basis is short, some axis has at least 1/sqrt(size) outside it. */
    for (size_t i = 0; i < size; i++)
        extend_basis(&basis, &MATRIX_AT(axes, i, 0), 0.5 / sqrt((double)size));
    Matrix rest = matrix_block(arena, basis, reached, 0, size - reached, size);
    Matrix fixed = matrix_product(arena, matrix_product(arena, rest, system.a),
                                  matrix_transposed(arena, rest));
    if (!factor_spectrum(arena, fixed, poles, error))
        return false;
    /* Rounding splits a double pole at 0, such as a free body has, by the square root of itself. */
    double noise = fmax(1e-7 * sqrt(scale), 1e-14 * scale);
    for (size_t i = 0; i < poles->count; i++)
        if (hypot(poles->values[i].real, poles->values[i].imaginary) <= noise)
            poles->values[i] = (Complex){0, 0};
    return true;
}

bool linear_closed_poles(Arena *arena, LinearSystem system, Matrix gain, Spectrum *poles,
                         Error *error)
{
    Matrix closed = matrix_sum(arena, system.a, -1, matrix_product(arena, system.b, gain));
    return factor_spectrum(arena, closed, poles, error);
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
