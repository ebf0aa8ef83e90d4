/* What takes a factorisation of a matrix. This is the only user of LAPACKE, and without it each
 * function fails, naming the package. The arguments stay as they are. */
#ifndef PENDULA_CONTROL_FACTOR_H
#define PENDULA_CONTROL_FACTOR_H

#include "base/error.h"
#include "control/matrix.h"

typedef struct {
    double real, imaginary;
} Complex;

/* Sorted by falling real part, and within a pair the positive imaginary part first. */
typedef struct {
    size_t count;
    Complex *values;
    Complex *vectors; /* one after another */
} Spectrum;

/* Fails, naming the package, if the program was built without LAPACKE. */
bool factor_available(Error *error);

/* a x = b */
bool factor_solve(Arena *arena, Matrix a, Matrix b, Matrix *x, Error *error);
/* The shortest x among those that bring a x nearest to b. */
bool factor_least_squares(Arena *arena, Matrix a, Matrix b, Matrix *x, Error *error);
/* Parts that are only rounding come out as 0. */
bool factor_spectrum(Arena *arena, Matrix a, Spectrum *spectrum, Error *error);
/* Columns that span the invariant subspace of the eigenvalues with negative real parts, from the
 * ordered real Schur form. */
bool factor_stable_subspace(Arena *arena, Matrix a, Matrix *basis, Error *error);
/* a'x + x a = c, by Bartels and Stewart's method. */
bool factor_lyapunov(Arena *arena, Matrix a, Matrix c, Matrix *x, Error *error);

#endif
