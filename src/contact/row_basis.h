/* A set of independent constraint rows, orthogonalised in the metric of the inverse mass by the
 * modified Gram-Schmidt method.
 *
 * It factors J M^-1 J' without forming it. That product loses a heavy body's 1/M beside a light
 * one's 1/m, and so takes a stack of the two for a pair of dependent rows. */
#ifndef PENDULA_CONTACT_ROW_BASIS_H
#define PENDULA_CONTACT_ROW_BASIS_H

#include "base/arena.h"

/* The columns outside which a row is zero. */
typedef struct {
    size_t first, end;
} Span;

Span row_span(const double *row, size_t size);

typedef struct {
    size_t coordinates, capacity, count;
    size_t *rows; /* the caller's number for each */

    /* An entry for each row of the basis, and one more for the row last tried: what is left of its
     * gradient and of its mobility, their product, and the shares of earlier rows taken from it. */
    double *gradients, *mobilities, *stiffnesses, *shares;
    Span *gradient_spans, *mobility_spans; /* of the rows of the basis */
} RowBasis;

/* The arena shows a failure. */
void row_basis_allocate(RowBasis *basis, Arena *arena, size_t rows, size_t coordinates);

/* Takes from a row its part along the basis. It returns the stiffness that is left: the row's rate
 * for a unit force while the basis holds, or 0 if it depends on the basis. */
double row_basis_try(RowBasis *basis, const double *gradient, const double *mobility);

/* These two are of the row last tried: the motion that its unit force gives while the basis holds,
 * and how far the force on each row of the basis falls meanwhile. */
const double *row_basis_motion(const RowBasis *basis);
void row_basis_reactions(const RowBasis *basis, double *reactions);

/* Adds the row last tried, which must be independent. */
void row_basis_accept(RowBasis *basis, size_t row);

#endif
