#include "draw/curve.h"

#include <float.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST_LIMIT = 256, FINEST_GRID = 2048 };

/* Points are stored as they come. When the store fills, a pass thins it to half or less. */
struct Curve {
    CurveStyle style;
    Point *points, *kept;
    size_t count, kept_count, limit;
    uint64_t *seen; /* an open hash set, at most half full */
    size_t seen_size;
    size_t grid; /* cells a side; 0 while stretches of x will do */
};

/* Cells of a size that is a power of two, so that those of later passes contain them. */
typedef struct {
    double size, first;
} Ruler;

Curve *curve_create(CurveStyle style, size_t limit)
{
    Curve *curve = calloc(1, sizeof *curve);
    if (!curve)
        return NULL;
    curve->style = style;
    curve->limit = limit > SMALLEST_LIMIT ? limit : SMALLEST_LIMIT;
    curve->grid = style == CURVE_POINTS ? FINEST_GRID : 0;
    curve->points = calloc(curve->limit, sizeof *curve->points);
    if (curve->points) {
        for (curve->seen_size = 1; curve->seen_size < curve->limit + 2;)
            curve->seen_size *= 2;
        curve->kept = calloc(curve->limit / 2 + 1, sizeof *curve->kept);
        curve->seen = calloc(curve->seen_size, sizeof *curve->seen);
    }
    if (curve->kept && curve->seen)
        return curve;
    curve_destroy(curve);
    return NULL;
}

void curve_destroy(Curve *curve)
{
    if (!curve)
        return;
    free(curve->points);
    free(curve->kept);
    free(curve->seen);
    free(curve);
}

static Ruler ruler_over(double low, double high, size_t cells)
{
    int exponent = 0;
    if (low < high)
        frexp(fmax((high / 2 - low / 2) / (double)cells, DBL_MIN), &exponent);
    double size = ldexp(2, exponent < DBL_MAX_EXP - 2 ? exponent : DBL_MAX_EXP - 2);
    return (Ruler){size, floor(low / size)};
}

static uint64_t ruler_cell(Ruler ruler, double value)
{
    return (uint64_t)(floor(value / ruler.size) - ruler.first);
}

static bool has_room(const Curve *curve)
{
    return curve->kept_count <= curve->limit / 2;
}

static void keep(Curve *curve, Point point)
{
    if (has_room(curve))
        curve->kept[curve->kept_count++] = point;
}

static void keep_ends_and_peaks(Curve *curve, size_t first, size_t last)
{
    const Point *points = curve->points;
    size_t lowest = first, highest = first;
    for (size_t i = first; i <= last; i++) {
        lowest = points[i].y < points[lowest].y ? i : lowest;
        highest = points[i].y > points[highest].y ? i : highest;
    }
    for (size_t i = first; i <= last; i++) {
        if (i == first || i == last || i == lowest || i == highest)
            keep(curve, points[i]);
    }
}

/* M4 aggregation (Jugel and others, 2014). The first break in a stretch stays, as a wrapped angle
 * needs; a stretch with more would look solid anyway. */
static bool thin_by_stretches(Curve *curve, Ruler ruler)
{
    const Point *points = curve->points;
    uint64_t previous = UINT64_MAX;
    curve->kept_count = 0;
    for (size_t first = 0; first < curve->count && has_room(curve); first++) {
        if (isnan(points[first].x)) {
            keep(curve, POINT_NONE);
            continue;
        }
        uint64_t stretch = ruler_cell(ruler, points[first].x);
        size_t last = first;
        for (size_t i = first + 1; i < curve->count; i++) {
            bool is_break = isnan(points[i].x);
            if (is_break ? stretch != previous : ruler_cell(ruler, points[i].x) != stretch)
                break;
            last = is_break ? last : i;
        }
        keep_ends_and_peaks(curve, first, last);
        previous = stretch;
        first = last;
    }
    return has_room(curve);
}

/* Adds the key, which is not 0, and says whether it is new. */
static bool is_new(Curve *curve, uint64_t key)
{
    size_t mask = curve->seen_size - 1;
    size_t slot = (size_t)((key * 0x9E3779B97F4A7C15u) >> 32) & mask;
    while (curve->seen[slot] && curve->seen[slot] != key)
        slot = (slot + 1) & mask;
    bool unseen = !curve->seen[slot];
    curve->seen[slot] = key;
    return unseen;
}

/* True for the first point to reach each side, which then moves out of reach. */
static bool claims_extreme(Rectangle *unclaimed, Point point)
{
    double *sides[] = {&unclaimed->low.x, &unclaimed->high.x, &unclaimed->low.y,
                       &unclaimed->high.y};
    bool claims = false;
    for (int i = 0; i < 4; i++) {
        if (*sides[i] == (i < 2 ? point.x : point.y)) {
            *sides[i] = NAN;
            claims = true;
        }
    }
    return claims;
}

/* Keeps one point in each cell, or one segment between each pair of cells. */
static bool thin_by_grid(Curve *curve, Rectangle bounds)
{
    Ruler across = ruler_over(bounds.low.x, bounds.high.x, curve->grid);
    Ruler up = ruler_over(bounds.low.y, bounds.high.y, curve->grid);
    memset(curve->seen, 0, curve->seen_size * sizeof *curve->seen);
    curve->kept_count = 0;
    Point from = POINT_NONE;
    uint64_t from_cell = 0; /* 0 at the start of a line */
    bool joined = false;    /* `from` was the last point kept */
    for (size_t i = 0; i < curve->count && has_room(curve); i++) {
        Point to = curve->points[i];
        if (isnan(to.x)) {
            from_cell = 0;
            continue;
        }
        uint64_t cell = 1 + (ruler_cell(across, to.x) << 16 | ruler_cell(up, to.y));
        bool needed = claims_extreme(&bounds, to) || i == curve->count - 1;
        if (cell == from_cell && !needed)
            continue;
        needed |= is_new(curve, from_cell << 32 | cell);
        if (needed && curve->style != CURVE_POINTS && !(joined && from_cell)) {
            keep(curve, POINT_NONE);
            if (from_cell)
                keep(curve, from);
        }
        if (needed)
            keep(curve, to);
        joined = needed;
        from = to;
        from_cell = curve->style == CURVE_POINTS ? 0 : cell;
    }
    if (isnan(curve->points[curve->count - 1].x))
        keep(curve, POINT_NONE);
    return has_room(curve);
}

static void thin(Curve *curve)
{
    Rectangle bounds = RECTANGLE_EMPTY;
    for (size_t i = 0; i < curve->count; i++)
        rectangle_include(&bounds, curve->points[i]);
    bool done = false;
    for (size_t share = 8; !curve->grid && !done && share <= 64; share *= 2)
        done =
            thin_by_stretches(curve, ruler_over(bounds.low.x, bounds.high.x, curve->limit / share));
    if (!done && !curve->grid)
        curve->grid = FINEST_GRID;
    /* A grid of one cell a side always leaves room. */
    while (!done && !thin_by_grid(curve, bounds) && curve->grid > 1)
        curve->grid /= 2;
    curve->count = curve->kept_count;
    memcpy(curve->points, curve->kept, curve->count * sizeof *curve->points);
}

void curve_add(Curve *curve, double x, double y)
{
    Point point = {x, y};
    if (!point_is_finite(point)) {
        if (curve->style == CURVE_POINTS || !curve->count ||
            isnan(curve->points[curve->count - 1].x))
            return;
        point = POINT_NONE;
    }
    if (curve->count == curve->limit)
        thin(curve);
    curve->points[curve->count++] = point;
}

const Point *curve_points(Curve *curve, size_t *count)
{
    *count = curve->count;
    return curve->points;
}
