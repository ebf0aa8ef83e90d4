/* Ball arithmetic written as expressions, so that a kernel can bound a function over a whole step
 * with no branches, in SIMD lanes too. It is looser than a Taylor model, and serves as a screen:
 * what it cannot clear goes to event/search.h. Rounding is not included. */
#ifndef PENDULA_EVENT_ENCLOSURE_H
#define PENDULA_EVENT_ENCLOSURE_H

#include "expr/graph.h"

/* The value is within `radius` of `centre`. Where nothing is known, one of them is not finite. */
typedef struct {
    Expr centre, radius;
} Ball;

typedef struct {
    Ball ball;
    Expr is_zero, is_nonzero; /* conditions that hold only if it is so throughout */
} Enclosure;

/* Encloses each expression, while each symbol stays in its ball. Other symbols stand for
 * themselves, and EXPR_NONE is skipped. False without memory. */
bool enclose_expressions(Graph *graph, const Expr *symbols, const Ball *balls, size_t symbol_count,
                         const Expr *exprs, size_t count, Enclosure *enclosures);

#endif
