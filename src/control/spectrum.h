/* Eigenvalues that do not depend on the units, each as good as its own size allows. */
#ifndef PENDULA_CONTROL_SPECTRUM_H
#define PENDULA_CONTROL_SPECTRUM_H

#include "control/factor.h"

/* Entries of a matrix that cancel to this share of themselves leave only rounding. */
#define SPECTRUM_PRECISION 2e-14

/* Sorted by falling real part, and within a pair the positive imaginary part first. Parts that are
 * only rounding come out as 0. An eigenvalue of 0 has no vector. */
bool spectrum_find(Arena *arena, Matrix a, Spectrum *spectrum, Error *error);

/* The largest magnitude of an eigenvalue. */
double spectrum_radius(const Spectrum *spectrum);

double complex_magnitude(Complex value);
Complex complex_quotient(Complex a, Complex b);

#endif
