/* The bounded linear complementarity problem of mechanics: find forces x between their bounds such
 * that each entry of w = offset + J M^-1 J' x is zero, or positive with x at its low bound, or
 * negative with x at its high one. The rows of J may be redundant, and the masses of any sizes. */
#ifndef PENDULA_CONTACT_COMPLEMENTARITY_H
#define PENDULA_CONTACT_COMPLEMENTARITY_H

#include "contact/row_basis.h"

typedef enum { AT_LOW, AT_HIGH, BASIC } BasisStatus;

typedef struct {
    size_t size, coordinates;
    const double *jacobian, *mobility; /* J and J M^-1, row by row */
    double *offset, *low, *high;
    double *scale; /* of the terms that made each offset, to judge its rounding */
    bool solvable; /* it is known to be, so rows that conflict are only nearly dependent */

    double *x;
    BasisStatus *status; /* the rows of the basic entries are independent */
    double *motion;      /* M^-1 J' x, without the cancellation of large forces in that sum */

    RowBasis basis;
    Span *spans; /* of each row of J, while it is being solved */
    double *motion_size, *stiffness, *reactions;
} Complementarity;

/* Makes room for problems of up to `capacity` rows. The arena shows a failure. */
void complementarity_allocate(Complementarity *problem, Arena *arena, size_t capacity,
                              size_t coordinates);

/* False if there is no solution. The work is bounded. */
bool complementarity_solve(Complementarity *problem);

/* One entry of w, with 0 for one that rounding could explain. */
double complementarity_residual(const Complementarity *problem, size_t row);

#endif
