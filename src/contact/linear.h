/* The small dense linear algebra of a switch. Matrices are stored row by row. */
#ifndef PENDULA_CONTACT_LINEAR_H
#define PENDULA_CONTACT_LINEAR_H

#include <stdbool.h>
#include <stddef.h>

double linear_dot(const double *a, const double *b, size_t size);
/* The same with every product taken as positive: the scale of the sum's rounding error. */
double linear_dot_size(const double *a, const double *b, size_t size);
double linear_largest(const double *vector, size_t size);
void linear_add_scaled(double *sum, double factor, const double *vector, size_t size);

/* Gaussian elimination with row scaling and partial pivoting. Each of the `count` vectors becomes
 * its solution, and the matrix is overwritten. False if the matrix is singular to rounding. */
bool linear_solve(double *matrix, size_t size, double *vectors, size_t count);

#endif
