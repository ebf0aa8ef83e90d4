/* Gauss-Jordan elimination that follows each entry's error, and makes an entry 0 once it is no
 * larger than that. So it decides a rank by cancellation, which no choice of units changes. */
#ifndef PENDULA_BASE_ECHELON_H
#define PENDULA_BASE_ECHELON_H

#include "base/matrix.h"

/* Each of the first `rank` rows has 1 in the column of its pivot, where all other rows have 0. */
typedef struct {
    Matrix rows, errors;
    size_t rank;
    size_t *pivots;
} Echelon;

/* A subspace, in coordinates that are some of the whole space's own. */
typedef struct {
    size_t *kept; /* which those are, rising */
    Matrix basis; /* a column for each; its rows `kept` make the identity */
} Subspace;

/* Copies the rows, whose entries are good to `precision` of themselves. Check the arena after it.
 */
Echelon echelon_of(Arena *arena, Matrix rows, double precision);

/* `row` has no pivot yet. It changes places with the first such row. */
void echelon_pivot(Echelon *echelon, size_t row, size_t column);
/* Pivots on the largest entry in the first `columns` of the rows from `rank` up to `end`. False if
 * all are 0. */
bool echelon_pivot_largest(Echelon *echelon, size_t end, size_t columns);
/* Does so in all rows, for as long as it can. */
void echelon_pivot_all(Echelon *echelon, size_t columns);
/* Takes the rows that have pivots out of one that has been filled in since. */
void echelon_reduce(Echelon *echelon, size_t row);
/* Takes each entry as good to `precision` of itself again. */
void echelon_reset_errors(Echelon *echelon, double precision);

/* What the rows with pivots span, and what they annihilate. */
Subspace echelon_row_space(Arena *arena, const Echelon *echelon);
Subspace echelon_null_space(Arena *arena, const Echelon *echelon);

/* The rows of `a` that a subspace keeps. */
Matrix subspace_rows(Arena *arena, Subspace subspace, Matrix a);
/* `a` with its columns put in the whole space, and zeros for the others. */
Matrix subspace_widen(Arena *arena, Subspace subspace, Matrix a);
/* The same for the rows and the columns of a symmetric matrix. */
Matrix subspace_widen_symmetric(Arena *arena, Subspace subspace, Matrix a);
/* What `a` does within a subspace that it maps to itself. */
Matrix subspace_restrict(Arena *arena, Subspace subspace, Matrix a, double precision);

#endif
