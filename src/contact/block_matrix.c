#include "contact/block_matrix.h"

#include <math.h>
#include <string.h>

static bool list_updates(BlockMatrix *matrix, Arena *arena)
{
    const SparsePattern *pattern = &matrix->pattern;
    const size_t *other = pattern->other;
    size_t count = 0;
    for (size_t turn = 0; turn < pattern->size; turn++) {
        const size_t entries = pattern->first[turn + 1] - pattern->first[turn];
        count += entries * entries / 2;
    }
    size_t *update = matrix->updates = ARENA_NEW(arena, size_t, count);
    for (size_t turn = 0; update && turn < pattern->size; turn++)
        for (size_t a = pattern->first[turn]; a < pattern->first[turn + 1]; a++) {
            size_t entry = pattern->first[pattern->turn[other[a]]];
            for (size_t b = a + 1; b < pattern->first[turn + 1]; b++) {
                while (other[entry] != other[b])
                    entry++;
                *update++ = entry;
            }
        }
    return update != NULL;
}

bool block_matrix_analyse(BlockMatrix *matrix, Arena *arena, size_t size, const IndexPair *pairs,
                          size_t pair_count)
{
    if (!sparse_analyse(&matrix->pattern, arena, size, size, pairs, pair_count) ||
        !(matrix->upper = ARENA_NEW(arena, PairBlock, 2 * matrix->pattern.count)))
        return false;
    matrix->lower = matrix->upper + matrix->pattern.count;
    return list_updates(matrix, arena);
}

PairBlock *block_matrix_at(const BlockMatrix *matrix, size_t row, size_t column)
{
    const bool below = matrix->pattern.turn[row] > matrix->pattern.turn[column];
    return (below ? matrix->lower : matrix->upper) + sparse_place(&matrix->pattern, row, column);
}

void block_matrix_clear(const BlockMatrix *matrix)
{
    memset(matrix->upper, 0, 2 * matrix->pattern.count * sizeof *matrix->upper);
}

static inline Pair row_times(Pair row, PairBlock block)
{
    return (Pair){{row.at[0] * block.rows[0].at[0] + row.at[1] * block.rows[1].at[0],
                   row.at[0] * block.rows[0].at[1] + row.at[1] * block.rows[1].at[1]}};
}

static inline PairBlock product(PairBlock left, PairBlock right)
{
    return (PairBlock){{row_times(left.rows[0], right), row_times(left.rows[1], right)}};
}

static inline void subtract_product(PairBlock *sum, PairBlock left, PairBlock right)
{
    sum->rows[0] = pair_add_scaled(sum->rows[0], -1, row_times(left.rows[0], right));
    sum->rows[1] = pair_add_scaled(sum->rows[1], -1, row_times(left.rows[1], right));
}

static inline Pair times(PairBlock block, Pair vector)
{
    return (Pair){{pair_dot(block.rows[0], vector), pair_dot(block.rows[1], vector)}};
}

static bool invert(PairBlock *block)
{
    const double a = block->rows[0].at[0], b = block->rows[0].at[1];
    const double c = block->rows[1].at[0], d = block->rows[1].at[1], scale = 1 / (a * d - b * c);
    *block = (PairBlock){{{{d * scale, -b * scale}}, {{-c * scale, a * scale}}}};
    return isfinite(scale);
}

/* It leaves the pivots' inverses on the diagonal. */
bool block_matrix_factor(const BlockMatrix *matrix)
{
    const SparsePattern *pattern = &matrix->pattern;
    PairBlock *upper = matrix->upper, *lower = matrix->lower;
    const size_t *update = matrix->updates;
    bool regular = true;
    for (size_t turn = 0; turn < pattern->size; turn++) {
        const size_t first = pattern->first[turn], end = pattern->first[turn + 1];
        regular &= invert(&upper[pattern->order[turn]]);
        const PairBlock inverse = upper[pattern->order[turn]];
        for (size_t a = first; a < end; a++)
            lower[a] = product(lower[a], inverse);
        for (size_t a = first; a < end; a++) {
            const PairBlock below = lower[a], above = upper[a];
            subtract_product(&upper[pattern->other[a]], below, above);
            for (size_t b = a + 1; b < end; b++, update++) {
                subtract_product(&upper[*update], below, upper[b]);
                subtract_product(&lower[*update], lower[b], above);
            }
        }
    }
    return regular;
}

void block_matrix_solve(const BlockMatrix *matrix, Pair *vector)
{
    const SparsePattern *pattern = &matrix->pattern;
    const size_t *other = pattern->other;
    for (size_t turn = 0; turn < pattern->size; turn++) {
        const Pair value = vector[pattern->order[turn]];
        for (size_t a = pattern->first[turn]; a < pattern->first[turn + 1]; a++)
            vector[other[a]] =
                pair_add_scaled(vector[other[a]], -1, times(matrix->lower[a], value));
    }
    for (size_t turn = pattern->size; turn-- > 0;) {
        const size_t unknown = pattern->order[turn];
        Pair value = vector[unknown];
        for (size_t a = pattern->first[turn]; a < pattern->first[turn + 1]; a++)
            value = pair_add_scaled(value, -1, times(matrix->upper[a], vector[other[a]]));
        vector[unknown] = times(matrix->upper[unknown], value);
    }
}
