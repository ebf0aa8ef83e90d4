/* Dense linear equations, by Gaussian elimination with partial pivoting. */
#ifndef PENDULA_ODE_LU_H
#define PENDULA_ODE_LU_H

#include <stdbool.h>
#include <stddef.h>

/* Factors a matrix, row by row, in place. False if it is singular. */
bool lu_factor(double *matrix, size_t size, size_t *swaps);
/* Replaces the right-hand side in `vector` by the solution. */
void lu_solve(const double *factors, size_t size, const size_t *swaps, double *vector);

#endif
