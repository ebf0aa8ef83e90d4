#include "plan/envelope.h"

#include <string.h>

/* Every 64-bit processor works on two doubles at once. */
typedef double Pair __attribute__((vector_size(2 * sizeof(double))));

static inline Pair pair_at(const double *numbers)
{
    Pair pair;
    memcpy(&pair, numbers, sizeof pair);
    return pair;
}

Envelope envelope_create(Arena *arena, const size_t *first, size_t size)
{
    Envelope matrix = {.size = size, .first = first, .origin = ARENA_NEW(arena, size_t, size)};
    for (size_t i = 0; matrix.origin && i < size; i++) {
        matrix.origin[i] = matrix.count - first[i];
        matrix.count += i + 1 - first[i];
    }
    matrix.entries = ARENA_NEW(arena, double, matrix.count);
    return matrix;
}

/* Two sums at once, since each addition must wait for the one before it. */
static inline double dot_between(const double *a, const double *b, size_t from, size_t to)
{
    double even = 0, odd = 0;
    size_t k = from;
    for (; k + 1 < to; k += 2) {
        even += a[k] * b[k];
        odd += a[k + 1] * b[k + 1];
    }
    return k < to ? even + odd + a[k] * b[k] : even + odd;
}

/* Finds entries j and j + 1 of two rows together, which quarters the loads and the waiting. The
 * rows may be the same one. */
static inline void reduce_square(const Envelope *matrix, double *one, double *other, size_t first,
                                 size_t j)
{
    const double *upper = envelope_row(matrix, j), *lower = envelope_row(matrix, j + 1);
    Pair a = {0}, b = {0}, c = {0}, d = {0};
    for (size_t k = first; k < j; k += 2) {
        a += pair_at(one + k) * pair_at(upper + k);
        b += pair_at(one + k) * pair_at(lower + k);
        c += pair_at(other + k) * pair_at(upper + k);
        d += pair_at(other + k) * pair_at(lower + k);
    }
    const double of_one = one[j] - (a[0] + a[1]), of_other = other[j] - (c[0] + c[1]);
    const double next_of_one = one[j + 1] - (b[0] + b[1] + of_one * lower[j]);
    const double next_of_other = other[j + 1] - (d[0] + d[1] + of_other * lower[j]);
    one[j] = of_one, one[j + 1] = next_of_one;
    other[j] = of_other, other[j + 1] = next_of_other;
}

/* Finds row i from column `from` on. The diagonal is left holding the inverse of the pivot. */
static bool finish_row(Envelope *matrix, size_t i, size_t from)
{
    double *row = envelope_row(matrix, i);
    const size_t first = matrix->first[i];
    for (size_t j = from; j < i; j += 2) {
        if (j + 1 < i)
            reduce_square(matrix, row, row, first, j);
        else
            row[j] -= dot_between(row, envelope_row(matrix, j), first, j);
    }
    double pivot = row[i];
    for (size_t j = first; j < i; j++) {
        const double share = row[j] * envelope_row(matrix, j)[j];
        pivot -= share * row[j];
        row[j] = share;
    }
    row[i] = 1 / pivot;
    return pivot > 0;
}

bool envelope_factor(Envelope *matrix)
{
    for (size_t i = 0; i < matrix->size;) {
        const size_t first = matrix->first[i];
        const size_t last = i + (i + 1 < matrix->size && matrix->first[i + 1] == first);
        size_t j = first;
        for (; j + 1 < i; j += 2)
            reduce_square(matrix, envelope_row(matrix, i), envelope_row(matrix, last), first, j);
        for (; i <= last; i++)
            if (!finish_row(matrix, i, j))
                return false;
    }
    return true;
}

void envelope_solve(const Envelope *factors, double *vector)
{
    for (size_t i = 0; i < factors->size; i++)
        vector[i] -= dot_between(envelope_row(factors, i), vector, factors->first[i], i);
    for (size_t i = 0; i < factors->size; i++)
        vector[i] *= envelope_row(factors, i)[i];
    for (size_t i = factors->size; i-- > 0;) {
        const double *row = envelope_row(factors, i), value = vector[i];
        size_t j = factors->first[i];
        for (; j + 1 < i; j += 2) {
            const Pair left = pair_at(vector + j) - pair_at(row + j) * value;
            memcpy(vector + j, &left, sizeof left);
        }
        if (j < i)
            vector[j] -= row[j] * value;
    }
}
