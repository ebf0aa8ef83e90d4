/* The forces of the rows that hold, as graph nodes, by eliminating each row from those after it.
 *
 * It is row_basis.h for expressions, and so keeps masses of any sizes apart. A row's force need not
 * act along its gradient, as that of a sliding contact does not. */
#ifndef PENDULA_CONTACT_ROW_ELIMINATION_H
#define PENDULA_CONTACT_ROW_ELIMINATION_H

#include "base/arena.h"
#include "expr/graph.h"

typedef struct {
    Graph *graph;
    size_t coordinates, capacity, count;
    int passes; /* a second wins back the digits that unequal masses cancel */
    size_t *rows;
    Expr *gradients, *mobilities, *pivots;
    Expr *gradient_shares, *mobility_shares; /* of earlier rows, that were taken from each */
    Expr *offsets;                           /* room to work in */
} RowElimination;

/* False without memory. */
bool row_elimination_start(RowElimination *rows, Graph *graph, size_t capacity, size_t coordinates,
                           int passes, Arena *arena);

/* `mobility` is the accelerations that the row's unit force gives. */
void row_elimination_add(RowElimination *rows, size_t row, const Expr *gradient,
                         const Expr *mobility);

/* Adds to `motion` what makes gradient . motion + offset zero at each row, and sets the forces that
 * it takes. `offsets` and `forces` go by the rows' numbers, and either may be NULL. */
void row_elimination_solve(const RowElimination *rows, const Expr *offsets, Expr *motion,
                           Expr *forces);

/* The pivot of a row that no other affects, or else EXPR_NONE. */
Expr row_elimination_lone_pivot(const RowElimination *rows, size_t row);

#endif
