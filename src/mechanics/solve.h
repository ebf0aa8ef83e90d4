/* Linear solves emitted as graph nodes, so that series, lanes and Jacobians can pass through. */
#ifndef PENDULA_MECHANICS_SOLVE_H
#define PENDULA_MECHANICS_SOLVE_H

#include "expr/graph.h"

/* Unpivoted LDL' of a symmetric matrix, row by row, in place: L below the diagonal and the pivots D
 * on it. The solution holds wherever no pivot is zero. */
void ldl_factor(Graph *graph, Expr *matrix, size_t size);

/* Replaces the right-hand side in `vector` by the solution. */
void ldl_solve(Graph *graph, const Expr *factors, size_t size, Expr *vector);

#endif
