#include "base/matrix.h"

#include <math.h>

#include "base/linear.h"

Matrix matrix_zero(Arena *arena, size_t rows, size_t columns)
{
    double *entries = ARENA_NEW(arena, double, (rows * columns));
    return arena->failed ? (Matrix){0} : (Matrix){rows, columns, entries};
}

Matrix matrix_identity(Arena *arena, size_t size)
{
    Matrix result = matrix_zero(arena, size, size);
    for (size_t i = 0; i < result.rows; i++)
        MATRIX_AT(result, i, i) = 1;
    return result;
}

Matrix matrix_diagonal(Arena *arena, const double *entries, size_t size)
{
    Matrix result = matrix_zero(arena, size, size);
    for (size_t i = 0; i < result.rows; i++)
        MATRIX_AT(result, i, i) = entries[i];
    return result;
}

Matrix matrix_scaled(Arena *arena, double factor, Matrix a)
{
    Matrix result = matrix_zero(arena, a.rows, a.columns);
    for (size_t i = 0; i < result.rows * result.columns; i++)
        result.entries[i] = factor * a.entries[i];
    return result;
}

Matrix matrix_transposed(Arena *arena, Matrix a)
{
    Matrix result = matrix_zero(arena, a.columns, a.rows);
    for (size_t i = 0; i < result.rows; i++)
        for (size_t j = 0; j < result.columns; j++)
            MATRIX_AT(result, i, j) = MATRIX_AT(a, j, i);
    return result;
}

Matrix matrix_sum(Arena *arena, Matrix a, double factor, Matrix b)
{
    Matrix result = matrix_zero(arena, a.rows, a.columns);
    for (size_t i = 0; b.entries && i < result.rows * result.columns; i++)
        result.entries[i] = a.entries[i] + factor * b.entries[i];
    return result;
}

Matrix matrix_product(Arena *arena, Matrix a, Matrix b)
{
    Matrix result = matrix_zero(arena, a.rows, b.columns);
    for (size_t i = 0; i < result.rows; i++)
        for (size_t k = 0; k < a.columns; k++)
            if (MATRIX_AT(a, i, k) != 0)
                linear_add_scaled(&MATRIX_AT(result, i, 0), MATRIX_AT(a, i, k), &MATRIX_AT(b, k, 0),
                                  result.columns);
    return result;
}

Matrix matrix_magnitudes(Arena *arena, Matrix a)
{
    Matrix result = matrix_zero(arena, a.rows, a.columns);
    for (size_t i = 0; i < result.rows * result.columns; i++)
        result.entries[i] = fabs(a.entries[i]);
    return result;
}

Matrix matrix_product_within(Arena *arena, Matrix a, Matrix b, double precision)
{
    Matrix result = matrix_product(arena, a, b);
    Matrix sizes = matrix_product(arena, matrix_magnitudes(arena, a), matrix_magnitudes(arena, b));
    for (size_t i = 0; i < sizes.rows * sizes.columns; i++)
        if (fabs(result.entries[i]) < precision * sizes.entries[i])
            result.entries[i] = 0;
    return result;
}

Matrix matrix_block(Arena *arena, Matrix a, size_t top, size_t left, size_t rows, size_t columns)
{
    Matrix result = matrix_zero(arena, rows, columns);
    for (size_t i = 0; i < result.rows; i++)
        for (size_t j = 0; j < result.columns; j++)
            MATRIX_AT(result, i, j) = MATRIX_AT(a, top + i, left + j);
    return result;
}

static void place(Matrix whole, size_t top, size_t left, Matrix block)
{
    for (size_t i = 0; i < block.rows; i++)
        for (size_t j = 0; j < block.columns; j++)
            MATRIX_AT(whole, top + i, left + j) = MATRIX_AT(block, i, j);
}

Matrix matrix_from_blocks(Arena *arena, Matrix a, Matrix b, Matrix c, Matrix d)
{
    Matrix result = matrix_zero(arena, a.rows + c.rows, a.columns + b.columns);
    if (result.entries) {
        place(result, 0, 0, a);
        place(result, 0, a.columns, b);
        place(result, a.rows, 0, c);
        place(result, a.rows, a.columns, d);
    }
    return result;
}

double matrix_largest(Matrix a)
{
    return linear_largest(a.entries, a.rows * a.columns);
}

/* Scaling and squaring. With a norm below 1/2, these terms of the series reach rounding. */
Matrix matrix_expm1(Arena *arena, Matrix a)
{
    enum { TERMS = 14 };
    int squarings = 0;
    double norm = matrix_largest(a) * (double)a.rows;
    if (isfinite(norm) && norm >= 0.5)
        frexp(2 * norm, &squarings);
    Matrix small = matrix_scaled(arena, ldexp(1, -squarings), a);
    Matrix identity = matrix_identity(arena, a.rows);
    Matrix result = identity;
    for (int k = TERMS; k > 1; k--)
        result = matrix_sum(arena, identity, 1.0 / k, matrix_product(arena, small, result));
    result = matrix_product(arena, small, result);
    for (int i = 0; i < squarings; i++)
        result = matrix_sum(arena, matrix_product(arena, result, result), 2, result);
    return result;
}
