#include "control/spectrum.h"

#include <math.h>
#include <stdlib.h>

#include "base/echelon.h"
#include "control/balance.h"

/* Eigenvalues this far below the largest have lost digits that are worth a second factorisation. */
#define SLOW_SHARE 1e-4
/* Beside the largest entry of a balanced eigenvector, one this small is rounding. */
#define NEGLIGIBLE_ENTRY 1e-13

typedef struct {
    Complex value;
    const Complex *vector;
    double noise;
} Eigenpair;

double complex_magnitude(Complex value)
{
    return hypot(value.real, value.imaginary);
}

Complex complex_quotient(Complex a, Complex b)
{
    const double square = b.real * b.real + b.imaginary * b.imaginary;
    return (Complex){(a.real * b.real + a.imaginary * b.imaginary) / square,
                     (a.imaginary * b.real - a.real * b.imaginary) / square};
}

double spectrum_radius(const Spectrum *spectrum)
{
    double radius = 0;
    for (size_t i = 0; i < spectrum->count; i++)
        radius = fmax(radius, complex_magnitude(spectrum->values[i]));
    return radius;
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_falling_real_part(const void *left, const void *right)
{
    const Complex a = ((const Eigenpair *)left)->value, b = ((const Eigenpair *)right)->value;
    if (a.real != b.real)
        return compare(b.real, a.real);
    if (fabs(a.imaginary) != fabs(b.imaginary))
        return compare(fabs(a.imaginary), fabs(b.imaginary));
    return compare(b.imaginary, a.imaginary);
}

static int by_magnitude(const void *left, const void *right)
{
    return compare(complex_magnitude(((const Eigenpair *)left)->value),
                   complex_magnitude(((const Eigenpair *)right)->value));
}

/* Rounding splits a double eigenvalue at 0, such as a free body has, by the square root of itself.
 * So this takes `a` to its own range until it is regular, and returns a basis of what is left. */
static Matrix deflate_zeros(Arena *arena, Matrix *a)
{
    Matrix basis = matrix_identity(arena, a->rows);
    for (;;) {
        Echelon range = echelon_of(arena, matrix_transposed(arena, *a), SPECTRUM_PRECISION);
        echelon_pivot_all(&range, a->rows);
        if (arena->failed || range.rank == a->rows)
            return basis;
        const Subspace space = echelon_row_space(arena, &range);
        *a = subspace_restrict(arena, space, *a, SPECTRUM_PRECISION);
        basis = matrix_product(arena, basis, space.basis);
    }
}

/* The slowest first. `a` may be the inverse of the matrix in question. */
static bool find_pairs(Arena *arena, Matrix a, bool is_inverse, Eigenpair *pairs, Error *error)
{
    Spectrum found;
    if (!factor_eigenvectors(arena, a, &found, error))
        return false;
    const double largest = spectrum_radius(&found);
    for (size_t i = 0; i < a.rows; i++) {
        const double size = complex_magnitude(found.values[i]);
        pairs[i] =
            (Eigenpair){found.values[i], found.vectors + i * a.rows, SPECTRUM_PRECISION * largest};
        if (is_inverse) {
            pairs[i].value = size > 0 ? complex_quotient((Complex){1, 0}, found.values[i])
                                      : (Complex){INFINITY, 0};
            pairs[i].noise /= size * size;
        }
    }
    qsort(pairs, a.rows, sizeof *pairs, by_magnitude);
    return true;
}

/* Every eigenvalue errs by a share of the largest, so the slow ones of a stiff system are better
 * found as the fast ones of its inverse. */
static bool mend_slow_pairs(Arena *arena, Matrix a, Eigenpair *pairs, Error *error)
{
    if (!a.rows ||
        complex_magnitude(pairs[0].value) > SLOW_SHARE * complex_magnitude(pairs[a.rows - 1].value))
        return true;
    Eigenpair *slow = ARENA_NEW(arena, Eigenpair, a.rows);
    Matrix inverse;
    double mean;
    if (!factor_inverse(arena, a, &inverse, &mean, error))
        return !arena->failed;
    if (!find_pairs(arena, inverse, true, slow, error))
        return false;
    size_t count = 0;
    while (count < a.rows && slow[count].noise < pairs[count].noise)
        count++;
    /* Eigenvalues of one size may stand in either order, so the two lists must not part them. */
    while (count && count < a.rows &&
           2 * complex_magnitude(slow[count - 1].value) > complex_magnitude(pairs[count].value))
        count--;
    for (size_t i = 0; i < count; i++)
        pairs[i] = slow[i];
    return true;
}

static Complex without_noise(Complex value, double noise)
{
    return (Complex){fabs(value.real) <= noise ? 0 : value.real,
                     fabs(value.imaginary) <= noise ? 0 : value.imaginary};
}

static void expand_vector(Matrix basis, const double *units, const Complex *vector, Complex *whole)
{
    double largest = 0;
    for (size_t i = 0; i < basis.rows; i++) {
        for (size_t j = 0; j < basis.columns; j++) {
            whole[i].real += MATRIX_AT(basis, i, j) * vector[j].real;
            whole[i].imaginary += MATRIX_AT(basis, i, j) * vector[j].imaginary;
        }
        largest = fmax(largest, complex_magnitude(whole[i]));
    }
    for (size_t i = 0; i < basis.rows; i++) {
        const double unit = complex_magnitude(whole[i]) > NEGLIGIBLE_ENTRY * largest ? units[i] : 0;
        whole[i] = (Complex){unit * whole[i].real, unit * whole[i].imaginary};
    }
}

bool spectrum_find(Arena *arena, Matrix a, Spectrum *spectrum, Error *error)
{
    const size_t count = a.rows;
    const double *units = balance_units(arena, a);
    Matrix regular = balance_apply(arena, a, units, units);
    const Matrix basis = deflate_zeros(arena, &regular);
    Eigenpair *pairs = ARENA_NEW(arena, Eigenpair, count);
    *spectrum = (Spectrum){count, ARENA_NEW(arena, Complex, count),
                           ARENA_NEW(arena, Complex, (count * count))};
    if (arena->failed)
        return error_no_memory(error);
    if (!find_pairs(arena, regular, false, pairs, error) ||
        !mend_slow_pairs(arena, regular, pairs, error))
        return false;
    for (size_t i = 0; i < count; i++)
        pairs[i].value = without_noise(pairs[i].value, pairs[i].noise);
    qsort(pairs, count, sizeof *pairs, by_falling_real_part);
    for (size_t i = 0; i < count; i++) {
        spectrum->values[i] = pairs[i].value;
        if (pairs[i].vector)
            expand_vector(basis, units, pairs[i].vector, spectrum->vectors + i * count);
    }
    return true;
}
