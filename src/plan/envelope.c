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

/* The diagonal is left holding the inverse of each pivot. */
bool envelope_factor(Envelope *matrix)
{
    for (size_t i = 0; i < matrix->size; i++) {
        double *row = envelope_row(matrix, i);
        const size_t first = matrix->first[i];
        for (size_t j = first + 1; j < i; j++)
            row[j] -= dot_between(row, envelope_row(matrix, j), first, j);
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
