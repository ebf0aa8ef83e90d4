/* A symmetric matrix over the points of a mesh, in which only the points of one segment are
 * coupled, and its factors LDL'.
 *
 * Matrices and vectors are in four parts (quad.h). At a point that two parts share, their entries
 * add up, but in a solution each has the whole value. */
#ifndef PENDULA_PLAN_BAND_H
#define PENDULA_PLAN_BAND_H

#include "plan/quad.h"

typedef struct {
    size_t width, segments; /* the unknowns at a point, and the segments of a part */
    size_t triangle;        /* the entries of a segment */
    Quad *entries;          /* for each segment, the lower triangle over its three points */

    Quad *factors;
    Quad *fronts, *unknowns; /* room to work in */
    uint32_t *from_segment, *from_earlier, *from_later;
} Band;

/* All zeros. Check the arena after it. */
Band band_create(Arena *arena, size_t width, size_t segments);
void band_clear(Band *matrix);

/* The entries from the first column of `point` to the diagonal, of a row that is counted from that
 * point too. Only the first point of a segment has rows beyond its own. */
static inline Quad *band_row(const Band *matrix, size_t point, size_t row)
{
    const size_t segment = point / 2 - (point == 2 * matrix->segments);
    const size_t first = (point - 2 * segment) * matrix->width;
    return matrix->entries + segment * matrix->triangle + (first + row) * (first + row + 1) / 2 +
           first;
}

/* Of the matrix plus a diagonal, whose infinite entries hold their unknowns at 0. False unless that
 * sum is positive definite. The matrix stays as it is. */
bool band_factor(Band *matrix, const Quad *diagonal);
void band_solve(const Band *matrix, Quad *vector);

#endif
