#include "control/factor.h"

#include "config.h"

#ifdef HAVE_LAPACKE

#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool factor_available(Error *error)
{
    (void)error;
    return true;
}

/* LAPACK overwrites its arguments, and ends the program on some that are not finite. */
static bool working_copy(Arena *arena, Matrix a, Matrix *copy, Error *error)
{
    *copy = matrix_scaled(arena, 1, a);
    if (arena->failed)
        return error_no_memory(error);
    return isfinite(matrix_largest(a)) || error_set(error, ERROR_FAILED, "a matrix overflowed");
}

static bool check_status(lapack_int status, const char *failure, Error *error)
{
    return status == 0 || error_set(error, ERROR_FAILED, "%s", failure);
}

bool factor_solve(Arena *arena, Matrix a, Matrix b, Matrix *x, Error *error)
{
    lapack_int *pivots = ARENA_NEW(arena, lapack_int, a.rows);
    if (!working_copy(arena, a, &a, error) || !working_copy(arena, b, x, error))
        return false;
    lapack_int size = (lapack_int)a.rows, count = (lapack_int)b.columns;
    return check_status(
        LAPACKE_dgesv(LAPACK_ROW_MAJOR, size, count, a.entries, size, pivots, x->entries, count),
        "a matrix is singular", error);
}

bool factor_least_squares(Arena *arena, Matrix a, Matrix b, Matrix *x, Error *error)
{
    const double negligible = 1e-13; /* of a singular value, beside the largest */
    Matrix room = matrix_zero(arena, a.rows > a.columns ? a.rows : a.columns, b.columns);
    double *singular_values = ARENA_NEW(arena, double, a.rows);
    if (!working_copy(arena, a, &a, error) || !working_copy(arena, b, &b, error))
        return false;
    memcpy(room.entries, b.entries, b.rows * b.columns * sizeof(double));
    lapack_int columns = (lapack_int)a.columns, count = (lapack_int)b.columns, rank;
    *x = (Matrix){a.columns, b.columns, room.entries};
    return check_status(LAPACKE_dgelss(LAPACK_ROW_MAJOR, (lapack_int)a.rows, columns, count,
                                       a.entries, columns, room.entries, count, singular_values,
                                       negligible, &rank),
                        "the singular values did not converge", error);
}

typedef struct {
    Complex value;
    size_t column;
} Eigenvalue;

static int compare_eigenvalues(const void *left, const void *right)
{
    const Eigenvalue *a = left, *b = right;
    if (a->value.real != b->value.real)
        return a->value.real > b->value.real ? -1 : 1;
    if (fabs(a->value.imaginary) != fabs(b->value.imaginary))
        return fabs(a->value.imaginary) < fabs(b->value.imaginary) ? -1 : 1;
    return a->column < b->column ? -1 : 1;
}

static double without_noise(double value, double noise)
{
    return fabs(value) <= noise ? 0 : value;
}

/* LAPACK keeps a pair's vector as two real columns, the first under the positive imaginary part. */
static Complex vector_entry(Matrix vectors, size_t row, size_t column, double imaginary)
{
    if (imaginary > 0)
        return (Complex){MATRIX_AT(vectors, row, column), MATRIX_AT(vectors, row, column + 1)};
    if (imaginary < 0)
        return (Complex){MATRIX_AT(vectors, row, column - 1), -MATRIX_AT(vectors, row, column)};
    return (Complex){MATRIX_AT(vectors, row, column), 0};
}

bool factor_spectrum(Arena *arena, Matrix a, Spectrum *spectrum, Error *error)
{
    size_t count = a.rows;
    double noise = 64 * DBL_EPSILON * matrix_largest(a);
    double *real = ARENA_NEW(arena, double, count), *imaginary = ARENA_NEW(arena, double, count);
    Eigenvalue *sorted = ARENA_NEW(arena, Eigenvalue, count);
    Matrix vectors = matrix_zero(arena, count, count);
    *spectrum = (Spectrum){count, ARENA_NEW(arena, Complex, count),
                           ARENA_NEW(arena, Complex, (count * count))};
    lapack_int size = (lapack_int)count;
    if (!working_copy(arena, a, &a, error))
        return false;
    if (count && !check_status(LAPACKE_dgeev(LAPACK_ROW_MAJOR, 'N', 'V', size, a.entries, size,
                                             real, imaginary, NULL, size, vectors.entries, size),
                               "the eigenvalues did not converge", error))
        return false;
    for (size_t i = 0; i < count; i++)
        sorted[i] =
            (Eigenvalue){{without_noise(real[i], noise), without_noise(imaginary[i], noise)}, i};
    qsort(sorted, count, sizeof *sorted, compare_eigenvalues);
    for (size_t i = 0; i < count; i++) {
        size_t column = sorted[i].column;
        spectrum->values[i] = sorted[i].value;
        for (size_t row = 0; row < count; row++)
            spectrum->vectors[i * count + row] =
                vector_entry(vectors, row, column, imaginary[column]);
    }
    return true;
}

static lapack_logical is_stable(const double *real, const double *imaginary)
{
    (void)imaginary;
    return *real < 0;
}

bool factor_stable_subspace(Arena *arena, Matrix a, Matrix *basis, Error *error)
{
    double *real = ARENA_NEW(arena, double, a.rows), *imaginary = ARENA_NEW(arena, double, a.rows);
    double *scales = ARENA_NEW(arena, double, a.rows);
    Matrix vectors = matrix_zero(arena, a.rows, a.rows);
    if (!working_copy(arena, a, &a, error))
        return false;
    lapack_int size = (lapack_int)a.rows, first, last, stable_count = 0;
    lapack_int status =
        LAPACKE_dgebal(LAPACK_ROW_MAJOR, 'S', size, a.entries, size, &first, &last, scales);
    if (status == 0)
        status = LAPACKE_dgees(LAPACK_ROW_MAJOR, 'V', 'S', is_stable, size, a.entries, size,
                               &stable_count, real, imaginary, vectors.entries, size);
    if (!check_status(status, "the Schur form could not be ordered", error))
        return false;
    *basis = matrix_product(arena, matrix_diagonal(arena, scales, a.rows),
                            matrix_block(arena, vectors, 0, 0, a.rows, (size_t)stable_count));
    return !arena->failed || error_no_memory(error);
}

bool factor_lyapunov(Arena *arena, Matrix a, Matrix c, Matrix *x, Error *error)
{
    double *real = ARENA_NEW(arena, double, a.rows), *imaginary = ARENA_NEW(arena, double, a.rows);
    Matrix vectors = matrix_zero(arena, a.rows, a.rows);
    lapack_int size = (lapack_int)a.rows, unsorted;
    if (!working_copy(arena, a, &a, error) ||
        !check_status(LAPACKE_dgees(LAPACK_ROW_MAJOR, 'V', 'N', NULL, size, a.entries, size,
                                    &unsorted, real, imaginary, vectors.entries, size),
                      "the Schur form did not converge", error))
        return false;
    Matrix inverse = matrix_transposed(arena, vectors);
    double scale = 1;
    if (!working_copy(arena, matrix_product(arena, inverse, matrix_product(arena, c, vectors)), &c,
                      error) ||
        !check_status(LAPACKE_dtrsyl(LAPACK_ROW_MAJOR, 'T', 'N', 1, size, size, a.entries, size,
                                     a.entries, size, c.entries, size, &scale),
                      "a pole lies on the edge of stability", error))
        return false;
    *x = matrix_scaled(arena, 1 / scale,
                       matrix_product(arena, vectors, matrix_product(arena, c, inverse)));
    return !arena->failed || error_no_memory(error);
}

#else

bool factor_available(Error *error)
{
    return error_set(error, ERROR_FAILED,
                     "this needs LAPACKE: install liblapacke-dev, and build pendula again");
}

bool factor_solve(Arena *arena, Matrix a, Matrix b, Matrix *x, Error *error)
{
    (void)arena, (void)a, (void)b, (void)x;
    return factor_available(error);
}

bool factor_least_squares(Arena *arena, Matrix a, Matrix b, Matrix *x, Error *error)
{
    return factor_solve(arena, a, b, x, error);
}

bool factor_spectrum(Arena *arena, Matrix a, Spectrum *spectrum, Error *error)
{
    (void)arena, (void)a, (void)spectrum;
    return factor_available(error);
}

bool factor_stable_subspace(Arena *arena, Matrix a, Matrix *basis, Error *error)
{
    return factor_solve(arena, a, a, basis, error);
}

bool factor_lyapunov(Arena *arena, Matrix a, Matrix c, Matrix *x, Error *error)
{
    return factor_solve(arena, a, c, x, error);
}

#endif
