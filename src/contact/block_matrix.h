/* A sparse matrix with a block for each pair of contacts that move one body. A block has a row and
 * a column for the normal, and then for the slip. Its pattern stays the same while contacts only
 * stick and slide, since a row that is not wanted is given a row of the identity. */
#ifndef PENDULA_CONTACT_BLOCK_MATRIX_H
#define PENDULA_CONTACT_BLOCK_MATRIX_H

#include "base/sparse.h"

typedef struct {
    double at[2];
} Pair;

typedef struct {
    Pair rows[2];
} PairBlock;

typedef struct {
    SparsePattern pattern;
    PairBlock *upper, *lower; /* the diagonal is at the start of `upper` */
    size_t *updates;          /* the block that each step of the elimination changes */
} BlockMatrix;

/* As sparse_analyse. */
bool block_matrix_analyse(BlockMatrix *matrix, Arena *arena, size_t size, const IndexPair *pairs,
                          size_t pair_count);

/* A block of the diagonal, or of a pair that was given, either way round. */
PairBlock *block_matrix_at(const BlockMatrix *matrix, size_t row, size_t column);
void block_matrix_clear(const BlockMatrix *matrix);

/* Gaussian elimination, with no pivoting between blocks. False if a pivot is singular. */
bool block_matrix_factor(const BlockMatrix *matrix);
/* Replaces the right-hand side in `vector` by the solution. */
void block_matrix_solve(const BlockMatrix *matrix, Pair *vector);

/* The sum of a pair and a multiple of another. */
static inline Pair pair_add_scaled(Pair sum, double factor, Pair pair)
{
    return (Pair){{sum.at[0] + factor * pair.at[0], sum.at[1] + factor * pair.at[1]}};
}

static inline double pair_dot(Pair a, Pair b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1];
}

#endif
