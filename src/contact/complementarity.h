/* The bounded linear complementarity problem: find x between its bounds such that each entry of
 * w = offset + matrix x is zero, or positive with x at its low bound, or negative with x at its
 * high one. The matrix is symmetric and positive semidefinite, and may be singular. */
#ifndef PENDULA_CONTACT_COMPLEMENTARITY_H
#define PENDULA_CONTACT_COMPLEMENTARITY_H

#include "base/arena.h"

typedef enum { AT_LOW, AT_HIGH, BASIC } BasisStatus;

typedef struct {
    size_t size;
    double *matrix, *offset, *low, *high;
    double *scale; /* of the terms that made each offset, to judge its rounding */
    bool solvable; /* it is known to be, so rows that conflict are only nearly dependent */

    double *x;
    BasisStatus *status; /* the rows of the basic entries are independent */

    size_t *basis, *swaps;
    double *block, *direction;
} Complementarity;

/* Makes room for problems of up to `capacity` rows. The arena shows a failure. */
void complementarity_allocate(Complementarity *problem, Arena *arena, size_t capacity);

/* False if there is no solution. */
bool complementarity_solve(Complementarity *problem);

/* One entry of w, with 0 for one that rounding could explain. */
double complementarity_residual(const Complementarity *problem, size_t row);

#endif
