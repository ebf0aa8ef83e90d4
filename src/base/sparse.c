#include "base/sparse.h"

#include <math.h>
#include <stdint.h>

enum { WORD_BITS = 64 };

/* The graph of what is left to eliminate, as a row of bits for each unknown. */
typedef struct {
    size_t size, words;
    uint64_t *given, *neighbours;
    size_t *degree, *awaited;
    bool *done;
} Elimination;

static bool has_bit(const uint64_t *row, size_t index)
{
    return row[index / WORD_BITS] >> index % WORD_BITS & 1;
}

static void set_bit(uint64_t *row, size_t index, bool value)
{
    const uint64_t bit = (uint64_t)1 << index % WORD_BITS;
    row[index / WORD_BITS] = value ? row[index / WORD_BITS] | bit : row[index / WORD_BITS] & ~bit;
}

/* The first bit that is set, from `index` on; the size if there is none. */
static size_t next_bit(const Elimination *graph, const uint64_t *row, size_t index)
{
    while (index < graph->size && !has_bit(row, index))
        index += row[index / WORD_BITS] >> index % WORD_BITS ? 1 : WORD_BITS - index % WORD_BITS;
    return index < graph->size ? index : graph->size;
}

static size_t count_bits(const uint64_t *row, size_t words)
{
    size_t count = 0;
    for (size_t i = 0; i < words; i++)
        for (uint64_t word = row[i]; word; word &= word - 1)
            count++;
    return count;
}

static void connect(const Elimination *graph, size_t multipliers, size_t from, size_t to)
{
    uint64_t *row = graph->given + from * graph->words;
    if (from == to || has_bit(row, to))
        return;
    set_bit(row, to, true);
    set_bit(graph->neighbours + from * graph->words, to, true);
    graph->degree[from]++;
    graph->awaited[from] += from >= multipliers && to < multipliers;
}

static size_t least_connected(const Elimination *graph)
{
    size_t best = graph->size;
    for (size_t i = 0; i < graph->size; i++)
        if (!graph->done[i] && !graph->awaited[i] &&
            (best == graph->size || graph->degree[i] < graph->degree[best]))
            best = i;
    return best;
}

/* Its neighbours become each other's, and its own row stays as its column of L. */
static void eliminate(const Elimination *graph, size_t multipliers, size_t unknown)
{
    const uint64_t *own = graph->neighbours + unknown * graph->words;
    graph->done[unknown] = true;
    for (size_t i = next_bit(graph, own, 0); i < graph->size; i = next_bit(graph, own, i + 1)) {
        uint64_t *row = graph->neighbours + i * graph->words;
        set_bit(row, i, true);
        for (size_t word = 0; word < graph->words; word++) {
            const uint64_t added = own[word] & ~row[word];
            graph->degree[i] += count_bits(&added, 1);
            row[word] |= added;
        }
        set_bit(row, i, false);
        set_bit(row, unknown, false);
        graph->degree[i]--;
        if (i >= multipliers && unknown < multipliers)
            graph->awaited[i] -= has_bit(graph->given + i * graph->words, unknown);
    }
}

static void order_unknowns(SparsePattern *pattern, const Elimination *graph, size_t multipliers)
{
    for (size_t turn = 0; turn < pattern->size; turn++) {
        const size_t unknown = pattern->order[turn] = least_connected(graph);
        pattern->turn[unknown] = turn;
        pattern->first[turn] = pattern->count;
        pattern->count += graph->degree[unknown];
        eliminate(graph, multipliers, unknown);
    }
    pattern->first[pattern->size] = pattern->count;
}

static void list_entries(const SparsePattern *pattern, const Elimination *graph)
{
    for (size_t turn = 0; turn < pattern->size; turn++) {
        const uint64_t *row = graph->neighbours + pattern->order[turn] * graph->words;
        size_t entry = pattern->first[turn];
        for (size_t later = turn + 1; entry < pattern->first[turn + 1]; later++)
            if (has_bit(row, pattern->order[later]))
                pattern->other[entry++] = pattern->order[later];
    }
}

bool sparse_analyse(SparsePattern *pattern, Arena *arena, size_t size, size_t multipliers,
                    const IndexPair *pairs, size_t pair_count)
{
    *pattern = (SparsePattern){.size = size,
                               .count = size,
                               .order = ARENA_NEW(arena, size_t, size),
                               .turn = ARENA_NEW(arena, size_t, size),
                               .first = ARENA_NEW(arena, size_t, size + 1)};
    Arena scratch = {0};
    const size_t words = size / WORD_BITS + 1;
    const Elimination graph = {.size = size,
                               .words = words,
                               .given = ARENA_NEW(&scratch, uint64_t, (size * words)),
                               .neighbours = ARENA_NEW(&scratch, uint64_t, (size * words)),
                               .degree = ARENA_NEW(&scratch, size_t, size),
                               .awaited = ARENA_NEW(&scratch, size_t, size),
                               .done = ARENA_NEW(&scratch, bool, size)};
    arena->failed |= scratch.failed;
    if (!arena->failed) {
        for (size_t i = 0; i < pair_count; i++) {
            connect(&graph, multipliers, pairs[i].row, pairs[i].column);
            connect(&graph, multipliers, pairs[i].column, pairs[i].row);
        }
        order_unknowns(pattern, &graph, multipliers);
        pattern->other = ARENA_NEW(arena, size_t, pattern->count);
    }
    if (pattern->other)
        list_entries(pattern, &graph);
    arena_free(&scratch);
    return !arena->failed;
}

size_t sparse_place(const SparsePattern *pattern, size_t row, size_t column)
{
    if (row == column)
        return row;
    const size_t a = pattern->turn[row], b = pattern->turn[column];
    const size_t earlier = a < b ? a : b, later = a < b ? b : a;
    size_t low = pattern->first[earlier], high = pattern->first[earlier + 1];
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        if (pattern->turn[pattern->other[middle]] <= later)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void sparse_factor(const SparsePattern *pattern, double *values, const double *least,
                   double *inverses)
{
    const size_t *other = pattern->other;
    for (size_t turn = 0; turn < pattern->size; turn++) {
        const size_t unknown = pattern->order[turn], end = pattern->first[turn + 1];
        const double pivot = values[unknown];
        const double inverse = inverses[unknown] = fabs(pivot) > least[unknown] ? 1 / pivot : 0;
        for (size_t a = pattern->first[turn]; a < end; a++) {
            const double factor = values[a] * inverse;
            values[other[a]] -= factor * values[a];
            size_t entry = pattern->first[pattern->turn[other[a]]];
            for (size_t b = a + 1; b < end; b++) {
                while (other[entry] != other[b])
                    entry++;
                values[entry] -= factor * values[b];
            }
            values[a] = factor;
        }
    }
}

void sparse_solve(const SparsePattern *pattern, const double *factors, const double *inverses,
                  double *vector)
{
    for (size_t turn = 0; turn < pattern->size; turn++) {
        const double value = vector[pattern->order[turn]];
        for (size_t a = pattern->first[turn]; a < pattern->first[turn + 1]; a++)
            vector[pattern->other[a]] -= factors[a] * value;
    }
    for (size_t turn = pattern->size; turn-- > 0;) {
        const size_t unknown = pattern->order[turn];
        double value = vector[unknown] * inverses[unknown];
        for (size_t a = pattern->first[turn]; a < pattern->first[turn + 1]; a++)
            value -= factors[a] * vector[pattern->other[a]];
        vector[unknown] = value;
    }
}
