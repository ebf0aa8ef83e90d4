/* Small dense linear algebra that needs no LAPACK. Matrices are stored row by row. */
#ifndef PENDULA_BASE_LINEAR_H
#define PENDULA_BASE_LINEAR_H

#include <stdbool.h>
#include <stddef.h>

double linear_dot(const double *a, const double *b, size_t size);
/* The same with every product taken as positive: the scale of the sum's rounding error. */
double linear_dot_size(const double *a, const double *b, size_t size);
/* The largest magnitude of an entry; NaN if there is one. */
double linear_largest(const double *vector, size_t size);
void linear_add_scaled(double *sum, double factor, const double *vector, size_t size);

/* Gaussian elimination with partial pivoting, in place. False if the matrix is singular. */
bool lu_factor(double *matrix, size_t size, size_t *swaps);
/* Replaces the right-hand side in `vector` by the solution. */
void lu_solve(const double *factors, size_t size, const size_t *swaps, double *vector);

/* Both at once, with the rows scaled first. Each of the `count` vectors becomes its solution. The
 * matrix and `swaps` are overwritten. False if the matrix is singular to rounding. */
bool linear_solve(double *matrix, size_t size, size_t *swaps, double *vectors, size_t count);

/* Cholesky's factors without roots, LDL', of a lower triangle with `shift` added to its diagonal.
 * It stops at a pivot that is not positive, and returns how many are. */
size_t cholesky_factor(const double *matrix, size_t size, double shift, double *factors);
void cholesky_solve(const double *factors, size_t size, double *vector);
/* Solves L' x = vector in the first `count` rows alone. */
void cholesky_substitute_back(const double *factors, size_t size, size_t count, double *vector);

#endif
