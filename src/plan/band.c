/* The frontal method, on four parts at once. A front is a dense matrix over three points. The first
 * of them is eliminated, which leaves a matrix over the two ends of a stretch of the mesh. The
 * middle of each segment goes first. Then two stretches that meet are joined into a front that
 * eliminates the point between them, until each part is one stretch, and then the whole mesh. */
#include "plan/band.h"

#include <string.h>

enum { FRONT_POINTS = 3, ROOM_FOR_FRONTS = 4 };
enum { INNER, EARLIER, LATER }; /* the order of a front's points */

static size_t packed(size_t row, size_t column)
{
    return row >= column ? row * (row + 1) / 2 + column : column * (column + 1) / 2 + row;
}

/* A front has a last entry that stays 0, for the points that a stretch does not have. */
static void fill_tables(Band *matrix)
{
    static const size_t in_segment[] = {[INNER] = 1, [EARLIER] = 0, [LATER] = 2};
    static const size_t in_earlier[] = {[INNER] = LATER, [EARLIER] = EARLIER, [LATER] = 0};
    static const size_t in_later[] = {[INNER] = EARLIER, [EARLIER] = 0, [LATER] = LATER};
    const size_t width = matrix->width;
    for (size_t row = 0, e = 0; row < FRONT_POINTS * width; row++)
        for (size_t column = 0; column <= row; column++, e++) {
            const size_t p = row / width, i = row % width, q = column / width, j = column % width;
            matrix->from_segment[e] =
                (uint32_t)packed(in_segment[p] * width + i, in_segment[q] * width + j);
            matrix->from_earlier[e] = (uint32_t)(p == LATER ? matrix->triangle
                                                            : packed(in_earlier[p] * width + i,
                                                                     in_earlier[q] * width + j));
            matrix->from_later[e] =
                (uint32_t)(p == EARLIER || q == EARLIER
                               ? matrix->triangle
                               : packed(in_later[p] * width + i, in_later[q] * width + j));
        }
}

Band band_create(Arena *arena, size_t width, size_t segments)
{
    const size_t size = FRONT_POINTS * width, triangle = size * (size + 1) / 2;
    Band matrix = {.width = width,
                   .segments = segments,
                   .triangle = triangle,
                   .entries = quads_create(arena, segments * triangle),
                   .factors = quads_create(arena, (2 * segments + PARTS) * width * size),
                   .fronts = quads_create(arena, ROOM_FOR_FRONTS * (triangle + 1)),
                   .unknowns = quads_create(arena, (PARTS + 1) * width + size),
                   .from_segment = ARENA_NEW(arena, uint32_t, triangle),
                   .from_earlier = ARENA_NEW(arena, uint32_t, triangle),
                   .from_later = ARENA_NEW(arena, uint32_t, triangle)};
    if (!arena->failed)
        fill_tables(&matrix);
    return matrix;
}

void band_clear(Band *matrix)
{
    memset(matrix->entries, 0, matrix->segments * matrix->triangle * sizeof(Quad));
}

/* Eliminates the first `pivots` unknowns of a front. Their columns of L go to `factors` as rows of
 * that length, with the inverses of the pivots on the diagonal. */
VECTORISED static bool eliminate_front(Quad *restrict front, size_t size, size_t pivots,
                                       Quad *restrict factors)
{
    QuadMask is_positive = ~(QuadMask){0};
    Quad *top = front;
    for (size_t j = 0; j < size; top += ++j) {
        const size_t known = j < pivots ? j : pivots;
        Quad *shares = factors + j * pivots, *row = top;
        for (size_t k = 0; k < known; k++)
            shares[k] = top[k] * factors[k * pivots + k];
        size_t i = j;
        for (; i + 4 <= size; i += 4) {
            Quad *second = row + i + 1, *third = second + i + 2, *fourth = third + i + 3;
            Quad a = row[j], b = second[j], c = third[j], d = fourth[j];
            for (size_t k = 0; k < known; k++) {
                a -= row[k] * shares[k];
                b -= second[k] * shares[k];
                c -= third[k] * shares[k];
                d -= fourth[k] * shares[k];
            }
            row[j] = a, second[j] = b, third[j] = c, fourth[j] = d;
            row = fourth + i + 4;
        }
        for (; i < size; row += ++i) {
            Quad a = row[j];
            for (size_t k = 0; k < known; k++)
                a -= row[k] * shares[k];
            row[j] = a;
        }
        if (j < pivots) {
            is_positive &= top[j] > 0;
            shares[j] = 1 / top[j];
        }
    }
    return (is_positive[0] & is_positive[1] & is_positive[2] & is_positive[3]) != 0;
}

VECTORISED static void load_segment(const Band *matrix, size_t segment, const Quad *diagonal,
                                    Quad *front)
{
    const size_t width = matrix->width;
    const Quad *entries = matrix->entries + segment * matrix->triangle;
    for (size_t e = 0; e < matrix->triangle; e++)
        front[e] = entries[matrix->from_segment[e]];
    diagonal += 2 * segment * width;
    for (size_t i = 0; i < width; i++) {
        front[packed(i, i)] += diagonal[width + i];
        front[packed(width + i, width + i)] += diagonal[i];
        if (segment + 1 == matrix->segments)
            front[packed(2 * width + i, 2 * width + i)] += diagonal[2 * width + i];
    }
}

VECTORISED static void join_stretches(const Band *matrix, const Quad *earlier, const Quad *later,
                                      Quad *front)
{
    for (size_t e = 0; e < matrix->triangle; e++)
        front[e] = earlier[matrix->from_earlier[e]] + later[matrix->from_later[e]];
}

VECTORISED static void copy_part_to_all(const Quad *from, size_t part, size_t count, Quad *to)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[i][part] + (Quad){0};
}

/* The fronts are numbered in the order of elimination. The last one eliminates all its points. */
static size_t pivots_of(const Band *matrix, size_t front)
{
    return (front == 2 * matrix->segments + PARTS - 3 ? FRONT_POINTS : 1) * matrix->width;
}

static Quad *factors_of(const Band *matrix, size_t front)
{
    return matrix->factors + front * FRONT_POINTS * matrix->width * matrix->width;
}

static bool eliminate(Band *matrix, Quad *front, size_t number)
{
    return eliminate_front(front, FRONT_POINTS * matrix->width, pivots_of(matrix, number),
                           factors_of(matrix, number));
}

/* The stretch so far takes in the next one, and changes places with the spare room. */
static bool extend(Band *matrix, Quad **stretch, const Quad *next, Quad **spare, size_t number)
{
    Quad *joined = *spare;
    join_stretches(matrix, *stretch, next, joined);
    *spare = *stretch;
    *stretch = joined;
    return eliminate(matrix, joined, number);
}

bool band_factor(Band *matrix, const Quad *diagonal)
{
    const size_t room = matrix->triangle + 1;
    Quad *parts = matrix->fronts, *next = parts + room, *spare = next + room, *whole = spare + room;
    size_t number = 0;
    for (size_t segment = 0; segment < matrix->segments; segment++) {
        Quad *front = segment ? next : parts;
        load_segment(matrix, segment, diagonal, front);
        if (!eliminate(matrix, front, number++) ||
            (segment && !extend(matrix, &parts, next, &spare, number++)))
            return false;
    }
    copy_part_to_all(parts, 0, matrix->triangle, whole);
    for (size_t part = 1; part < PARTS; part++) {
        copy_part_to_all(parts, part, matrix->triangle, next);
        if (!extend(matrix, &whole, next, &spare, number++))
            return false;
    }
    return true;
}

typedef struct {
    Quad *at[FRONT_POINTS];
} FrontPoints;

/* The parts' ends are worked on in a copy of their own, in which all parts are alike. */
static FrontPoints points_of(const Band *matrix, size_t front, Quad *vector)
{
    const size_t width = matrix->width, within_parts = 2 * matrix->segments - 1;
    if (front >= within_parts) {
        Quad *inner = matrix->unknowns + (front - within_parts + 1) * width;
        return (FrontPoints){{inner, matrix->unknowns, inner + width}};
    }
    Quad *first = vector + (front + 1) / 2 * 2 * width;
    if (front && front % 2 == 0)
        return (FrontPoints){{first, vector, first + 2 * width}};
    return (FrontPoints){{first + width, first, first + 2 * width}};
}

VECTORISED static void substitute_forward(const Band *matrix, size_t from, size_t to, Quad *vector)
{
    const size_t width = matrix->width;
    Quad *solved = matrix->unknowns + (PARTS + 1) * width;
    for (size_t front = from; front < to; front++) {
        const FrontPoints points = points_of(matrix, front, vector);
        const size_t pivots = pivots_of(matrix, front);
        const Quad *shares = factors_of(matrix, front);
        for (size_t p = 0, row = 0; p < FRONT_POINTS; p++)
            for (size_t i = 0; i < width; i++, row++, shares += pivots) {
                const size_t known = row < pivots ? row : pivots;
                Quad value = points.at[p][i];
                for (size_t k = 0; k < known; k++)
                    value -= shares[k] * solved[k];
                solved[row] = value;
                points.at[p][i] = row < pivots ? value * shares[row] : value;
            }
    }
}

VECTORISED static void substitute_back(const Band *matrix, size_t from, size_t to, Quad *vector)
{
    const size_t width = matrix->width, size = FRONT_POINTS * width;
    Quad *solved = matrix->unknowns + (PARTS + 1) * width;
    for (size_t front = to; front-- > from;) {
        const FrontPoints points = points_of(matrix, front, vector);
        const size_t pivots = pivots_of(matrix, front);
        const Quad *factors = factors_of(matrix, front);
        for (size_t p = FRONT_POINTS, column = size; p-- > 0;)
            for (size_t i = width; i-- > 0;) {
                Quad value = points.at[p][i];
                if (--column < pivots) {
                    for (size_t row = size - 1; row > column; row--)
                        value -= factors[row * pivots + column] * solved[row];
                    points.at[p][i] = value;
                }
                solved[column] = value;
            }
    }
}

void band_solve(const Band *matrix, Quad *vector)
{
    const size_t width = matrix->width, within_parts = 2 * matrix->segments - 1;
    Quad *last = vector + 2 * matrix->segments * width, *ends = matrix->unknowns;
    substitute_forward(matrix, 0, within_parts, vector);
    for (size_t end = 0; end <= PARTS; end++)
        for (size_t i = 0; i < width; i++) {
            const double sum = (end < PARTS ? vector[i][end] : 0) + (end ? last[i][end - 1] : 0);
            ends[end * width + i] = sum + (Quad){0};
        }
    substitute_forward(matrix, within_parts, within_parts + PARTS - 1, vector);
    substitute_back(matrix, within_parts, within_parts + PARTS - 1, vector);
    for (size_t part = 0; part < PARTS; part++)
        for (size_t i = 0; i < width; i++) {
            vector[i][part] = ends[part * width + i][0];
            last[i][part] = ends[(part + 1) * width + i][0];
        }
    substitute_back(matrix, 0, within_parts, vector);
}
