/* Cheaper expressions of the same value. Failures show in graph_check. */
#ifndef PENDULA_EXPR_SIMPLIFY_H
#define PENDULA_EXPR_SIMPLIFY_H

#include "expr/graph.h"

/* Collects like terms and applies the identities of sine and cosine, in place. An expression stays
 * as it is unless that makes it, and all of them together, no dearer to evaluate; so a power of a
 * sum, whose expansion would cancel badly, stays. The first `written` nodes are what a person
 * wrote, and their sums of lengths and positions are kept whole. */
void expr_simplify(Graph *graph, size_t written, Expr *exprs, size_t count);

/* Where many pairs of coordinates appear as sums or differences under a sine or cosine, forms those
 * from one sine and cosine for each coordinate. */
void expr_share_sines(Graph *graph, Expr *exprs, size_t count);

#endif
