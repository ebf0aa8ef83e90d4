/* Cheaper expressions of the same value. Failures show in graph_check. */
#ifndef PENDULA_EXPR_SIMPLIFY_H
#define PENDULA_EXPR_SIMPLIFY_H

#include "expr/walk.h"

/* Collects like terms and applies the identities of sine and cosine, in place. An expression stays
 * as it is unless that makes it, and all of them together, no dearer to evaluate; so a power of a
 * sum, whose expansion would cancel badly, stays. The first `written` nodes are what a person
 * wrote, and their sums of lengths and positions are kept whole. */
void expr_simplify(Graph *graph, size_t written, Expr *exprs, size_t count);

/* Whether it is 0 once its terms are collected. False if it is too large to tell. */
bool expr_vanishes(Graph *graph, Expr expr);
/* With every guard of a derivative taken off; see expr_unguarded. `known` keeps the answers. */
Expr expr_without_guards(Graph *graph, Expr expr, ExprMap *known);

/* Where many pairs of coordinates appear as sums or differences under a sine or cosine, forms those
 * from one sine and cosine for each coordinate. */
void expr_share_sines(Graph *graph, Expr *exprs, size_t count);

#endif
