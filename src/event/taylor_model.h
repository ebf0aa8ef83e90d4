/* Taylor models (Berz and Makino): a polynomial in u, for u from -1 to 1, with a bound on what it
 * leaves out. Arithmetic on them bounds an expression over a whole stretch of a step, so an event
 * cannot hide between samples. Rounding is not included. */
#ifndef PENDULA_EVENT_TAYLOR_MODEL_H
#define PENDULA_EVENT_TAYLOR_MODEL_H

#include "expr/graph.h"

enum { BOUND_DEGREE = 7 };

typedef struct {
    double coefficient[BOUND_DEGREE + 1]; /* zero above `degree` */
    size_t degree;
    double remainder; /* infinite or NaN where nothing is known */
} Bound;

Bound bound_constant(double value);

/* The polynomial with the given coefficients, `stride` apart, at centre + radius * u. */
Bound bound_polynomial(const double *coefficients, size_t degree, size_t stride, double centre,
                       double radius);

/* The farthest that the value can be from coefficient[0]. */
double bound_radius(const Bound *bound);

/* Operands that the operation does not take are ignored. */
Bound bound_apply(Op op, const Bound *a, const Bound *b, const Bound *c);

#endif
