#include "plan/envelope.h"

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

/* Finds entries j and j + 1 of a row together, which halves the loads and the waiting. */
static inline void reduce_pair(double *row, const double *upper, const double *lower, size_t first,
                               size_t j)
{
    double a = 0, b = 0, c = 0, d = 0;
    for (size_t k = first; k < j; k += 2) {
        a += row[k] * upper[k];
        b += row[k + 1] * upper[k + 1];
        c += row[k] * lower[k];
        d += row[k + 1] * lower[k + 1];
    }
    row[j] -= a + b;
    row[j + 1] -= c + d + row[j] * lower[j];
}

/* The diagonal is left holding the inverse of each pivot. */
bool envelope_factor(Envelope *matrix)
{
    for (size_t i = 0; i < matrix->size; i++) {
        double *row = envelope_row(matrix, i);
        const size_t first = matrix->first[i];
        for (size_t j = first; j < i; j += 2) {
            if (j + 1 < i)
                reduce_pair(row, envelope_row(matrix, j), envelope_row(matrix, j + 1), first, j);
            else
                row[j] -= dot_between(row, envelope_row(matrix, j), first, j);
        }
        double pivot = row[i];
        for (size_t j = first; j < i; j++) {
            const double share = row[j] * envelope_row(matrix, j)[j];
            pivot -= share * row[j];
            row[j] = share;
        }
        if (!(pivot > 0))
            return false;
        row[i] = 1 / pivot;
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
        for (size_t j = factors->first[i]; j < i; j++)
            vector[j] -= row[j] * value;
    }
}
