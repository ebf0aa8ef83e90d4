#include "control/factor.h"

#include "config.h"

#ifdef HAVE_LAPACKE

#include <lapacke.h>
#include <math.h>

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

bool factor_inverse(Arena *arena, Matrix a, Matrix *inverse, double *mean, Error *error)
{
    lapack_int *pivots = ARENA_NEW(arena, lapack_int, a.rows), size = (lapack_int)a.rows;
    *inverse = matrix_identity(arena, a.rows);
    if (!working_copy(arena, a, &a, error) ||
        !check_status(LAPACKE_dgesv(LAPACK_ROW_MAJOR, size, size, a.entries, size, pivots,
                                    inverse->entries, size),
                      "a matrix is singular", error))
        return false;
    *mean = 1;
    for (size_t i = 0; i < a.rows; i++)
        *mean *= pow(fabs(MATRIX_AT(a, i, i)), 1 / (double)a.rows);
    return true;
}

bool factor_least_squares(Arena *arena, Matrix a, Matrix b, Matrix *x, Error *error)
{
    if (!working_copy(arena, a, &a, error) || !working_copy(arena, b, &b, error))
        return false;
    lapack_int columns = (lapack_int)a.columns, count = (lapack_int)b.columns;
    *x = (Matrix){a.columns, b.columns, b.entries};
    return check_status(LAPACKE_dgels(LAPACK_ROW_MAJOR, 'N', (lapack_int)a.rows, columns, count,
                                      a.entries, columns, b.entries, count),
                        "a matrix is singular", error);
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

bool factor_eigenvectors(Arena *arena, Matrix a, Spectrum *spectrum, Error *error)
{
    size_t count = a.rows;
    double *real = ARENA_NEW(arena, double, count), *imaginary = ARENA_NEW(arena, double, count);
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
    for (size_t i = 0; i < count; i++) {
        spectrum->values[i] = (Complex){real[i], imaginary[i]};
        for (size_t row = 0; row < count; row++)
            spectrum->vectors[i * count + row] = vector_entry(vectors, row, i, imaginary[i]);
    }
    return true;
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

bool factor_eigenvectors(Arena *arena, Matrix a, Spectrum *spectrum, Error *error)
{
    (void)arena, (void)a, (void)spectrum;
    return factor_available(error);
}

bool factor_inverse(Arena *arena, Matrix a, Matrix *inverse, double *mean, Error *error)
{
    *mean = 0;
    return factor_solve(arena, a, a, inverse, error);
}

#endif
