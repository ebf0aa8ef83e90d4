/* Jacobians without their zeros, in time and memory that follow the number of other entries. */
#ifndef PENDULA_EXPR_SPARSE_H
#define PENDULA_EXPR_SPARSE_H

#include "base/arena.h"
#include "expr/graph.h"

/* The entries of a matrix's row that are not EXPR_ZERO. A zeroed SparseRow has none. */
typedef struct {
    size_t count;
    const size_t *columns; /* rising */
    const Expr *values;
} SparseRow;

Expr sparse_entry(SparseRow row, size_t column);

typedef enum { JACOBIAN_WHOLE, JACOBIAN_UPPER_TRIANGLE } JacobianPart;

/* A row for each expression, with its derivatives by the symbols of a kind, whose indices are the
 * columns. They are the nodes that expr_differentiate gives. Failures show in graph_check, and
 * leave the rows empty. */
void expr_jacobian(Graph *graph, const Expr *exprs, size_t count, SymbolKind kind,
                   JacobianPart part, Arena *arena, SparseRow *rows);

#endif
