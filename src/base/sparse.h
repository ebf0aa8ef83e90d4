/* LDL' of a sparse symmetric matrix, without pivoting, in an order that keeps it sparse.
 *
 * A matrix is an array of `count` values: the diagonal, and then the entries beside it, of which
 * each pair has one. Entries that elimination fills in have their places too, and start at 0. */
#ifndef PENDULA_BASE_SPARSE_H
#define PENDULA_BASE_SPARSE_H

#include "base/arena.h"

typedef struct {
    size_t row, column;
} IndexPair;

typedef struct {
    size_t size, count;
    size_t *order, *turn; /* the unknown that each turn eliminates, and the reverse */
    /* A turn's entries are the values from first[turn] to first[turn + 1]. Each couples its unknown
     * to other[entry], in the order of elimination. */
    size_t *first, *other;
} SparsePattern;

/* Orders the unknowns by minimum degree. Pairs may repeat, either way round. The unknowns from
 * `multipliers` on wait for the earlier ones that they are paired with, since their own diagonal
 * may be zero; pass `size` for none. False without memory. */
bool sparse_analyse(SparsePattern *pattern, Arena *arena, size_t size, size_t multipliers,
                    const IndexPair *pairs, size_t pair_count);

/* The place among the values of a diagonal entry, or of a pair that was given. */
size_t sparse_place(const SparsePattern *pattern, size_t row, size_t column);

/* Leaves the pivots on the diagonal, and L beside it. An unknown whose pivot is no larger in size
 * than its entry of `least` is left out: its inverse is 0, and so is its solution. */
void sparse_factor(const SparsePattern *pattern, double *values, const double *least,
                   double *inverses);

/* Replaces the right-hand side in `vector` by the solution. */
void sparse_solve(const SparsePattern *pattern, const double *factors, const double *inverses,
                  double *vector);

#endif
