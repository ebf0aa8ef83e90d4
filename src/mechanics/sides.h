/* The two sides of M q'' = f while they are derived, with only the nonzeros of M. All that these
 * functions make is in the arena, and they fail only without memory. */
#ifndef PENDULA_MECHANICS_SIDES_H
#define PENDULA_MECHANICS_SIDES_H

#include "expr/sparse.h"

typedef struct {
    size_t row, column;
} MassEntry;

/* One list, so that its expressions can be simplified together: f, then M's lower triangle. */
typedef struct {
    size_t size; /* of f */
    Expr *exprs;
    MassEntry *entries; /* for those of M, row by row */
    size_t entry_count;
} Sides;

/* M from its upper triangle. The caller fills in f. */
bool sides_from_triangle(Arena *arena, const SparseRow *upper, size_t size, Sides *sides);
/* Leaves out the entries that come to zero. */
bool sides_add(Graph *graph, Arena *arena, const Sides *a, const Sides *b, Sides *sum);
/* Both triangles. */
const SparseRow *sides_mass_rows(Arena *arena, const Sides *sides);

#endif
