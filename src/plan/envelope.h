/* A symmetric matrix whose rows start ever further right, and its factors LDL', which fill in
 * nothing outside that envelope. */
#ifndef PENDULA_PLAN_ENVELOPE_H
#define PENDULA_PLAN_ENVELOPE_H

#include "base/arena.h"

typedef struct {
    size_t size, count;
    const size_t *first; /* the first column of each row; they never fall */
    size_t *origin;      /* entry (i, j), for first[i] <= j <= i, is entries[origin[i] + j] */
    double *entries;
} Envelope;

/* All zeros. Check the arena after it. */
Envelope envelope_create(Arena *arena, const size_t *first, size_t size);

static inline double *envelope_row(const Envelope *matrix, size_t row)
{
    return matrix->entries + matrix->origin[row];
}

/* In place. False unless it is positive definite. An infinite diagonal entry holds its unknown at
 * 0. */
bool envelope_factor(Envelope *matrix);
void envelope_solve(const Envelope *factors, double *vector);

#endif
