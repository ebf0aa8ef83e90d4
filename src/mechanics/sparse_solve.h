/* The solves of base/sparse.h, emitted as graph nodes. */
#ifndef PENDULA_MECHANICS_SPARSE_SOLVE_H
#define PENDULA_MECHANICS_SPARSE_SOLVE_H

#include "base/sparse.h"
#include "expr/graph.h"

/* `inverses` comes with 1 for each unknown, or 0 for one that is left out, and each is divided by
 * its pivot. It may be an expression that is 0 or 1, as long as the pivot is not zero. */
void sparse_ldl_factor(Graph *graph, const SparsePattern *pattern, Expr *values, Expr *inverses);

void sparse_ldl_solve(Graph *graph, const SparsePattern *pattern, const Expr *factors,
                      const Expr *inverses, Expr *vector);

#endif
