#include "base/sparse.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { WORD_BITS = 64 };

/* The graph of what is left to eliminate, as a row of bits for each unknown. */
typedef struct {
    size_t size, words;
    uint64_t *given, *neighbours;
    size_t *degree, *awaited; /* one that is eliminated awaits for ever */
    size_t *listed;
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

/* Writes the indices of the bits that are set, and returns how many they are. */
static size_t list_bits(const uint64_t *row, size_t words, size_t *indices)
{
    size_t count = 0;
    for (size_t i = 0; i < words; i++)
        for (uint64_t word = row[i]; word; word &= word - 1)
            indices[count++] = i * WORD_BITS + (size_t)__builtin_ctzll(word);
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
    size_t best = graph->size, least = SIZE_MAX;
    for (size_t i = 0; i < graph->size; i++) {
        const size_t degree = graph->awaited[i] ? SIZE_MAX : graph->degree[i];
        best = degree < least ? i : best;
        least = degree < least ? degree : least;
    }
    return best;
}

/* Its neighbours become each other's, and its own row stays as its column of L. */
static void eliminate(const Elimination *graph, size_t multipliers, size_t unknown)
{
    const uint64_t *own = graph->neighbours + unknown * graph->words;
    graph->awaited[unknown] = 1;
    for (size_t k = list_bits(own, graph->words, graph->listed); k-- > 0;) {
        const size_t i = graph->listed[k];
        uint64_t *row = graph->neighbours + i * graph->words;
        set_bit(row, i, true);
        for (size_t word = 0; word < graph->words; word++) {
            for (uint64_t added = own[word] & ~row[word]; added; added &= added - 1)
                graph->degree[i]++;
            row[word] |= own[word];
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

/* Going through the unknowns by turn lists each one's entries in the order of elimination. The
 * given pairs are no longer needed, and their room takes the rows of L. */
static void list_entries(const SparsePattern *pattern, const Elimination *graph)
{
    uint64_t *rows = memset(graph->given, 0, graph->size * graph->words * sizeof *rows);
    size_t *next = graph->degree;
    for (size_t i = 0; i < pattern->size; i++) {
        next[i] = pattern->first[pattern->turn[i]];
        for (size_t k =
                 list_bits(graph->neighbours + i * graph->words, graph->words, graph->listed);
             k-- > 0;)
            set_bit(rows + graph->listed[k] * graph->words, i, true);
    }
    for (size_t turn = 0; turn < pattern->size; turn++) {
        const size_t later = pattern->order[turn];
        for (size_t k = list_bits(rows + later * graph->words, graph->words, graph->listed);
             k-- > 0;)
            pattern->other[next[graph->listed[k]]++] = later;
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
                               .listed = ARENA_NEW(&scratch, size_t, size)};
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
