/* What takes a factorisation of a matrix. This is the only user of LAPACKE, and without it each
 * function fails, naming the package. The arguments stay as they are. */
#ifndef PENDULA_CONTROL_FACTOR_H
#define PENDULA_CONTROL_FACTOR_H

#include "base/error.h"
#include "base/matrix.h"

typedef struct {
    double real, imaginary;
} Complex;

typedef struct {
    size_t count;
    Complex *values;
    Complex *vectors; /* one after another */
} Spectrum;

/* Fails, naming the package, if the program was built without LAPACKE. */
bool factor_available(Error *error);

/* a x = b */
bool factor_solve(Arena *arena, Matrix a, Matrix b, Matrix *x, Error *error);
/* Also gives the geometric mean of the magnitudes of a's eigenvalues. */
bool factor_inverse(Arena *arena, Matrix a, Matrix *inverse, double *mean, Error *error);
/* The x that brings a x nearest to b, where a has independent columns. */
bool factor_least_squares(Arena *arena, Matrix a, Matrix b, Matrix *x, Error *error);
/* As the QR algorithm leaves them, with each pair together. spectrum_find does better. */
bool factor_eigenvectors(Arena *arena, Matrix a, Spectrum *spectrum, Error *error);

#endif
