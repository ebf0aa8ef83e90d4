#include "base/echelon.h"

#include <math.h>

void echelon_reset_errors(Echelon *echelon, double precision)
{
    for (size_t i = 0; i < echelon->errors.rows * echelon->errors.columns; i++)
        echelon->errors.entries[i] = precision * fabs(echelon->rows.entries[i]);
}

Echelon echelon_of(Arena *arena, Matrix rows, double precision)
{
    Echelon echelon = {.rows = matrix_scaled(arena, 1, rows),
                       .pivots = ARENA_NEW(arena, size_t, rows.rows)};
    echelon.errors = matrix_zero(arena, rows.rows, rows.columns);
    echelon_reset_errors(&echelon, precision);
    return echelon;
}

static void swap_rows(Matrix matrix, size_t a, size_t b)
{
    for (size_t j = 0; j < matrix.columns; j++) {
        const double kept = MATRIX_AT(matrix, a, j);
        MATRIX_AT(matrix, a, j) = MATRIX_AT(matrix, b, j);
        MATRIX_AT(matrix, b, j) = kept;
    }
}

/* Errors combine by the larger, since their sum would grow with each step far beyond the truth. */
static void eliminate(Echelon *echelon, size_t row, size_t by)
{
    double *values = &MATRIX_AT(echelon->rows, row, 0);
    double *errors = &MATRIX_AT(echelon->errors, row, 0);
    const double factor = values[echelon->pivots[by]], factor_error = errors[echelon->pivots[by]];
    for (size_t j = 0; factor != 0 && j < echelon->rows.columns; j++) {
        const double other = MATRIX_AT(echelon->rows, by, j);
        if (other == 0)
            continue;
        values[j] -= factor * other;
        errors[j] = fmax(errors[j], fmax(fabs(factor) * MATRIX_AT(echelon->errors, by, j),
                                         factor_error * fabs(other)));
        if (fabs(values[j]) <= errors[j])
            values[j] = 0;
    }
}

void echelon_pivot(Echelon *echelon, size_t row, size_t column)
{
    const size_t top = echelon->rank++;
    swap_rows(echelon->rows, row, top);
    swap_rows(echelon->errors, row, top);
    echelon->pivots[top] = column;
    double *values = &MATRIX_AT(echelon->rows, top, 0);
    double *errors = &MATRIX_AT(echelon->errors, top, 0);
    const double pivot = values[column], pivot_error = errors[column];
    for (size_t j = 0; j < echelon->rows.columns; j++) {
        values[j] /= pivot;
        errors[j] = fmax(errors[j], fabs(values[j]) * pivot_error) / fabs(pivot);
    }
    for (size_t i = 0; i < echelon->rows.rows; i++)
        if (i != top)
            eliminate(echelon, i, top);
}

bool echelon_pivot_largest(Echelon *echelon, size_t end, size_t columns)
{
    size_t row = 0, column = 0;
    double largest = 0;
    for (size_t i = echelon->rank; i < end; i++)
        for (size_t j = 0; j < columns; j++)
            if (fabs(MATRIX_AT(echelon->rows, i, j)) > largest) {
                largest = fabs(MATRIX_AT(echelon->rows, i, j));
                row = i;
                column = j;
            }
    if (largest > 0)
        echelon_pivot(echelon, row, column);
    return largest > 0;
}

void echelon_pivot_all(Echelon *echelon, size_t columns)
{
    /* The errors are allocated last, so they have no rows if memory ran out. */
    while (echelon_pivot_largest(echelon, echelon->errors.rows, columns))
        continue;
}

void echelon_reduce(Echelon *echelon, size_t row)
{
    for (size_t k = 0; k < echelon->rank; k++)
        eliminate(echelon, row, k);
}

static Subspace find_space(Arena *arena, const Echelon *echelon, bool of_rows)
{
    const size_t size = echelon->rows.columns;
    const size_t count = of_rows ? echelon->rank : size - echelon->rank;
    size_t *row_after = ARENA_NEW(arena, size_t, size); /* 0 for a column with no pivot */
    Subspace space = {.kept = ARENA_NEW(arena, size_t, count)};
    space.basis = matrix_zero(arena, size, count);
    if (arena->failed)
        return space;
    for (size_t k = 0; k < echelon->rank; k++)
        row_after[echelon->pivots[k]] = k + 1;
    for (size_t j = 0, column = 0; j < size; j++) {
        if ((row_after[j] != 0) != of_rows)
            continue;
        for (size_t i = 0; i < size; i++)
            if (of_rows)
                MATRIX_AT(space.basis, i, column) = MATRIX_AT(echelon->rows, row_after[j] - 1, i);
            else if (row_after[i])
                MATRIX_AT(space.basis, i, column) -= MATRIX_AT(echelon->rows, row_after[i] - 1, j);
        MATRIX_AT(space.basis, j, column) = 1;
        space.kept[column++] = j;
    }
    return space;
}

Subspace echelon_row_space(Arena *arena, const Echelon *echelon)
{
    return find_space(arena, echelon, true);
}

Subspace echelon_null_space(Arena *arena, const Echelon *echelon)
{
    return find_space(arena, echelon, false);
}

Matrix subspace_rows(Arena *arena, Subspace subspace, Matrix a)
{
    Matrix result = matrix_zero(arena, subspace.basis.columns, a.columns);
    for (size_t i = 0; i < result.rows; i++)
        for (size_t j = 0; j < result.columns; j++)
            MATRIX_AT(result, i, j) = MATRIX_AT(a, subspace.kept[i], j);
    return result;
}

Matrix subspace_widen(Arena *arena, Subspace subspace, Matrix a)
{
    Matrix result = matrix_zero(arena, a.rows, subspace.basis.rows);
    for (size_t i = 0; i < result.rows; i++)
        for (size_t j = 0; j < a.columns; j++)
            MATRIX_AT(result, i, subspace.kept[j]) = MATRIX_AT(a, i, j);
    return result;
}

Matrix subspace_widen_symmetric(Arena *arena, Subspace subspace, Matrix a)
{
    return subspace_widen(arena, subspace,
                          matrix_transposed(arena, subspace_widen(arena, subspace, a)));
}

Matrix subspace_restrict(Arena *arena, Subspace subspace, Matrix a, double precision)
{
    return matrix_product_within(arena, subspace_rows(arena, subspace, a), subspace.basis,
                                 precision);
}
