#include "mechanics/sides.h"

static bool allocate_sides(Arena *arena, size_t size, size_t entry_count, Sides *sides)
{
    *sides = (Sides){size, ARENA_NEW(arena, Expr, size + entry_count),
                     ARENA_NEW(arena, MassEntry, entry_count), entry_count};
    return sides->exprs && sides->entries;
}

/* It is transposed by a counting sort. */
bool sides_from_triangle(Arena *arena, const SparseRow *upper, size_t size, Sides *sides)
{
    size_t *next = ARENA_NEW(arena, size_t, size + 1);
    if (!next)
        return false;
    for (size_t i = 0; i < size; i++)
        for (size_t k = 0; k < upper[i].count; k++)
            next[upper[i].columns[k] + 1]++;
    for (size_t i = 0; i < size; i++)
        next[i + 1] += next[i];
    if (!allocate_sides(arena, size, next[size], sides))
        return false;
    for (size_t i = 0; i < size; i++) {
        for (size_t k = 0; k < upper[i].count; k++) {
            const size_t at = next[upper[i].columns[k]]++;
            sides->entries[at] = (MassEntry){upper[i].columns[k], i};
            sides->exprs[size + at] = upper[i].values[k];
        }
    }
    return true;
}

static bool comes_before(MassEntry a, MassEntry b)
{
    return a.row != b.row ? a.row < b.row : a.column < b.column;
}

bool sides_add(Graph *graph, Arena *arena, const Sides *a, const Sides *b, Sides *sum)
{
    const size_t size = a->size;
    if (!allocate_sides(arena, size, a->entry_count + b->entry_count, sum))
        return false;
    for (size_t i = 0; i < size; i++)
        sum->exprs[i] = expr_add(graph, a->exprs[i], b->exprs[i]);
    sum->entry_count = 0;
    const MassEntry end = {size, 0};
    for (size_t i = 0, j = 0; i < a->entry_count || j < b->entry_count;) {
        const MassEntry in_a = i < a->entry_count ? a->entries[i] : end;
        const MassEntry in_b = j < b->entry_count ? b->entries[j] : end;
        const Expr left = comes_before(in_b, in_a) ? EXPR_ZERO : a->exprs[size + i++];
        const Expr right = comes_before(in_a, in_b) ? EXPR_ZERO : b->exprs[size + j++];
        const Expr value = expr_add(graph, left, right);
        if (value == EXPR_ZERO)
            continue;
        sum->exprs[size + sum->entry_count] = value;
        sum->entries[sum->entry_count++] = comes_before(in_a, in_b) ? in_a : in_b;
    }
    return true;
}

const SparseRow *sides_mass_rows(Arena *arena, const Sides *sides)
{
    const size_t size = sides->size;
    SparseRow *rows = ARENA_NEW(arena, SparseRow, size);
    size_t *starts = ARENA_NEW(arena, size_t, size + 1);
    size_t *columns = ARENA_NEW(arena, size_t, 2 * sides->entry_count);
    Expr *values = ARENA_NEW(arena, Expr, 2 * sides->entry_count);
    if (arena->failed)
        return NULL;
    for (size_t k = 0; k < sides->entry_count; k++) {
        const MassEntry entry = sides->entries[k];
        starts[entry.row + 1]++;
        starts[entry.column + 1] += entry.row != entry.column;
    }
    for (size_t i = 0; i < size; i++) {
        rows[i] = (SparseRow){starts[i + 1], columns + starts[i], values + starts[i]};
        starts[i + 1] += starts[i];
    }
    for (size_t k = 0; k < sides->entry_count; k++) {
        const MassEntry entry = sides->entries[k];
        columns[starts[entry.row]] = entry.column;
        values[starts[entry.row]++] = sides->exprs[size + k];
        if (entry.row != entry.column) {
            columns[starts[entry.column]] = entry.row;
            values[starts[entry.column]++] = sides->exprs[size + k];
        }
    }
    return rows;
}
