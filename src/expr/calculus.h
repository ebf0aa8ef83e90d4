/* Derivatives, substitution and questions about expressions. None recurses, and each costs time in
 * proportion to the nodes it reaches. Failures show in graph_check. */
#ifndef PENDULA_EXPR_CALCULUS_H
#define PENDULA_EXPR_CALCULUS_H

#include "expr/graph.h"

/* The partial derivative by a symbol's node. */
Expr expr_differentiate(Graph *graph, Expr expr, Expr symbol);
/* The rate of an operation, given a rate for each of its operands. */
Expr expr_chain_rule(Graph *graph, Expr expr, const Expr *rate);
/* The derivative of an operation by its first operand. */
Expr expr_slope(Graph *graph, Expr expr);
void expr_differentiate_all(Graph *graph, const Expr *exprs, size_t count, Expr symbol,
                            Expr *derivatives);

/* The derivative of each expression when symbols[i] changes at rates[i] and the rest are fixed. */
void expr_differentiate_along(Graph *graph, const Expr *exprs, size_t count, const Expr *symbols,
                              const Expr *rates, size_t symbol_count, Expr *derivatives);

/* The total time derivatives: a coordinate changes at its velocity, that at its acceleration, and
 * first-order state i at state_rates[i]. */
void expr_differentiate_in_time(Graph *graph, const Expr *exprs, size_t count,
                                const Expr *state_rates, Expr *derivatives);

/* Derivatives guard their removable singularities with an OP_IF, as for a norm at 0. Given such a
 * guard, this returns what it guards; given anything else, the same expression. */
Expr expr_unguarded(const Graph *graph, Expr expr);

/* Replaces each from[i] by to[i], all at once, and folds what becomes constant. `results` may be
 * `exprs`; EXPR_NONE passes through. */
void expr_substitute(Graph *graph, const Expr *exprs, size_t count, const Expr *from,
                     const Expr *to, size_t pair_count, Expr *results);
/* The same for every symbol of a kind: each becomes the number at its index, or 0 if `values` is
 * NULL. */
void expr_put_values(Graph *graph, const Expr *exprs, size_t count, SymbolKind kind,
                     const double *values, Expr *results);

bool expr_depends_on(const Graph *graph, Expr expr, Expr symbol);
/* True if its form shows that scaling all symbols of a kind scales it by that power. */
bool expr_is_homogeneous(const Graph *graph, Expr expr, SymbolKind kind, unsigned degree);
/* True if its form shows that it is linear in the symbols of some kinds, but for a term without
 * them. `kinds` is as from expr_symbol_kinds.
 */
bool expr_is_affine(const Graph *graph, Expr expr, unsigned kinds);

/* Marks, in an array of graph_size zeroed flags, the nodes that `roots` need. */
void expr_mark_reachable(const Graph *graph, const Expr *roots, size_t count, bool *reached);
size_t expr_count_operations(const Graph *graph, const Expr *roots, size_t count);

/* The value of an expression in parameters alone; NaN if it uses another symbol. */
double expr_evaluate(const Graph *graph, Expr expr, const double *parameters);

#endif
