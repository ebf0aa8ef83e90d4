/* Small dense matrices, row by row, whose results live in an arena.
 *
 * Once the arena has failed every result is empty, so a run of operations needs one check. */
#ifndef PENDULA_BASE_MATRIX_H
#define PENDULA_BASE_MATRIX_H

#include "base/arena.h"

typedef struct {
    size_t rows, columns;
    double *entries;
} Matrix;

#define MATRIX_AT(matrix, row, column) ((matrix).entries[(row) * (matrix).columns + (column)])

Matrix matrix_zero(Arena *arena, size_t rows, size_t columns);
Matrix matrix_identity(Arena *arena, size_t size);
Matrix matrix_diagonal(Arena *arena, const double *entries, size_t size);
Matrix matrix_scaled(Arena *arena, double factor, Matrix a);
Matrix matrix_transposed(Arena *arena, Matrix a);
/* a + factor b */
Matrix matrix_sum(Arena *arena, Matrix a, double factor, Matrix b);
Matrix matrix_product(Arena *arena, Matrix a, Matrix b);
/* The same, with 0 for each entry whose terms cancel to within `precision` of their sizes. */
Matrix matrix_product_within(Arena *arena, Matrix a, Matrix b, double precision);
Matrix matrix_magnitudes(Arena *arena, Matrix a);
Matrix matrix_block(Arena *arena, Matrix a, size_t top, size_t left, size_t rows, size_t columns);
/* [a b; c d] */
Matrix matrix_from_blocks(Arena *arena, Matrix a, Matrix b, Matrix c, Matrix d);
/* exp(a) - I, which keeps the digits of a slow mode. */
Matrix matrix_expm1(Arena *arena, Matrix a);

/* The largest magnitude of an entry; NaN if there is one. */
double matrix_largest(Matrix a);

#endif
