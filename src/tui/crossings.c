#include "tui/crossings.h"

#include <stdlib.h>
#include <string.h>

#include "draw/curve.h"

/* A wide model has fewer rows, within 8 MB. */
enum { MAX_VALUES = 1 << 20, MIN_CROSSINGS = 512 };

bool crossings_reset(Crossings *crossings, size_t width)
{
    crossings_free(crossings);
    const size_t capacity = (size_t)clamp_between(floor((double)MAX_VALUES / (double)width),
                                                  MIN_CROSSINGS, MAX_CROSSINGS);
    double *rows = calloc(capacity * width, sizeof *rows);
    if (rows)
        *crossings = (Crossings){.rows = rows, .width = width, .capacity = capacity};
    return rows != NULL;
}

void crossings_free(Crossings *crossings)
{
    free(crossings->rows);
    *crossings = (Crossings){0};
}

size_t crossings_after(const Crossings *crossings, double time)
{
    size_t low = 0, high = crossings->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (crossings_row(crossings, middle)[0] > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void crossings_rewind(Crossings *crossings, double time)
{
    const size_t count = crossings_after(crossings, time);
    crossings->edits += count < crossings->count;
    crossings->count = count;
}

void crossings_add(Crossings *crossings, const double *row)
{
    if (crossings->count == crossings->capacity)
        return;
    memmove(crossings->rows + crossings->count++ * crossings->width, row,
            crossings->width * sizeof *row);
    crossings->edits++;
}

/* A curve keeps the earliest point in each cell of a grid, so a rewind leaves the right picture. */
void crossings_thin(Crossings *crossings, size_t first, const Point *points)
{
    const size_t count = crossings->count - first;
    Curve *curve = curve_create(CURVE_POINTS, crossings->capacity * 3 / 4);
    if (!curve)
        return;
    for (size_t i = 0; i < count; i++)
        curve_add(curve, points[i].x, points[i].y);
    size_t kept_count;
    const Point *kept = curve_points(curve, &kept_count);
    crossings->count = 0;
    for (size_t i = 0; i < count && crossings->count < kept_count; i++) {
        if (points[i].x == kept[crossings->count].x && points[i].y == kept[crossings->count].y)
            crossings_add(crossings, crossings_row(crossings, first + i));
    }
    curve_destroy(curve);
}
