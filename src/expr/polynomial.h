/* Expressions as collected sums of products, by way of Poisson series, and back again. */
#ifndef PENDULA_EXPR_POLYNOMIAL_H
#define PENDULA_EXPR_POLYNOMIAL_H

#include "expr/poisson.h"

/* A factor whose power is 0 counts as absent. */
typedef struct {
    double coefficient;
    Factor *factors;
    size_t count;
} Product;

/* Its holder may reorder and change it. */
typedef struct {
    Product *terms;
    size_t count;
} Polynomial;

/* Remembers the series of every node it has seen. Its work budget covers all of its uses.
 * Set `algebra.graph` and `written`, and zero the rest. */
typedef struct {
    Algebra algebra;
    /* This many first nodes are what a person wrote. Their sums, such as l + x or x1 - x2, are not
     * multiplied out, since the terms may be large and nearly cancel. */
    size_t written;
    ExprMap places; /* of each node's series, from 1 */
    Poisson *series;
    size_t count, capacity;
} Expander;

void expander_free(Expander *expander);

/* False if it would be too large. The polynomial lasts as long as the expander. */
bool polynomial_expand(Expander *expander, Expr expr, Polynomial *polynomial);

/* Builds it with common factors collected, and all that is in parameters alone grouped so that it
 * folds to constants. This uses the polynomial up. */
Expr polynomial_lower(Expander *expander, Polynomial polynomial);

/* The atom's factor, or NULL. */
Factor *product_find(const Product *product, Expr atom);

#endif
