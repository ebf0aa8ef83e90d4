#include "cli/plot_family.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "draw/ink.h"
#include "draw/scale.h"

/* Shared among the curves, so that memory does not grow with the table. */
enum { MAX_POINTS = 8 * CURVE_DEFAULT_LIMIT, LATE_MEMBER_POINTS = CURVE_DEFAULT_LIMIT / 8 };

void family_free(CurveFamily *family)
{
    for (size_t m = 0; m < family->count; m++) {
        for (size_t i = 0; i < PLOT_MAX_SERIES; i++)
            curve_destroy(family->members[m]->curves[i]);
        free(family->members[m]->samples);
    }
    arena_free(&family->arena);
}

static bool create_curves(const CurveFamily *family, FamilyMember *member)
{
    const size_t count = family->columns->count;
    const size_t share =
        (family->count <= INK_SERIES_COUNT ? MAX_POINTS : LATE_MEMBER_POINTS) / count;
    for (size_t i = 0; i < count; i++) {
        member->curves[i] =
            curve_create(family->style, share < CURVE_DEFAULT_LIMIT ? share : CURVE_DEFAULT_LIMIT);
        if (!member->curves[i])
            return false;
    }
    return true;
}

FamilyMember *family_member(CurveFamily *family, double key, Error *error)
{
    size_t low = 0;
    for (size_t high = family->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (family->members[middle]->key < key)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < family->count && family->members[low]->key == key)
        return family->members[low];
    if (family->count == PLOT_MAX_MEMBERS) {
        error_format(error, ERROR_INPUT,
                     "--by %s has more than %d values; group them, as in --by 'floor(%s)'",
                     family->by.name, PLOT_MAX_MEMBERS, family->by.name);
        return NULL;
    }
    FamilyMember *member = ARENA_NEW(&family->arena, FamilyMember, 1);
    if (member) {
        member->key = key;
        memmove(family->members + low + 1, family->members + low,
                (family->count++ - low) * sizeof(FamilyMember *));
        family->members[low] = member;
    }
    if (member && create_curves(family, member))
        return member;
    (void)error_no_memory(error);
    return NULL;
}

/* A curve holds what the axes measure, so that it is thinned as it will be seen. */
void family_add_point(CurveFamily *family, FamilyMember *member, size_t column, Point point)
{
    const Point measured = {axis_measure(&family->x, point.x), axis_measure(&family->y, point.y)};
    family->shown += point_is_finite(measured);
    family->hidden += point_is_finite(point) && !point_is_finite(measured);
    curve_add(member->curves[column], measured.x, measured.y);
}

static bool jumps(PlotColumn column, double from, double to)
{
    return column.is_wrapped && fabs(to - from) > NUMBER_PI;
}

void family_add_row(CurveFamily *family, FamilyMember *member, const double *values, uint64_t run)
{
    const PlotColumns *columns = family->columns;
    const bool lifts = member->run != run || jumps(columns->x, member->previous[0], values[0]);
    for (size_t i = 0; i < columns->count; i++) {
        if (lifts || jumps(columns->y[i], member->previous[1 + i], values[1 + i]))
            family_add_point(family, member, i, POINT_NONE);
        family_add_point(family, member, i, (Point){values[0], values[1 + i]});
    }
    member->run = run;
    member->row_count++;
    memcpy(member->previous, values, (1 + columns->count) * sizeof *values);
}

static double value_of(const Axis *axis, double measure)
{
    return axis->logarithmic ? pow(10, measure) : measure;
}

/* One column of some members, with the pen lifted between them. */
static Series join_curves(CurveFamily *family, size_t first, size_t end, size_t column)
{
    size_t room = 0, count;
    for (size_t m = first; m < end; m++) {
        curve_points(family->members[m]->curves[column], &count);
        room += count + 1;
    }
    Point *joined = ARENA_NEW(&family->arena, Point, room);
    Series series = {.points = joined, .style = family->style};
    for (size_t m = first; joined && m < end; m++) {
        const Point *points = curve_points(family->members[m]->curves[column], &count);
        if (m > first)
            joined[series.count++] = POINT_NONE;
        for (size_t i = 0; i < count; i++)
            joined[series.count++] =
                (Point){value_of(&family->x, points[i].x), value_of(&family->y, points[i].y)};
    }
    return series;
}

/* Six, or as many as it takes to tell the keys apart. */
static int key_digits(const CurveFamily *family)
{
    int digits = 6;
    for (size_t m = 1; m < family->count; m++)
        while (digits < DBL_DECIMAL_DIG &&
               !strcmp(number_rounded(family->members[m - 1]->key, digits).text,
                       number_rounded(family->members[m]->key, digits).text))
            digits++;
    return digits;
}

static const char *legend_of(CurveFamily *family, size_t member, size_t column)
{
    const NumberText key = number_rounded(family->members[member]->key, key_digits(family));
    if (family->columns->count > 1)
        return arena_format(&family->arena, "%s, %s = %s", family->names[column], family->by.name,
                            key.text);
    return arena_format(&family->arena, "%s = %s", family->by.name, key.text);
}

/* A few curves have a legend. Many of one column are shaded by their keys, and many of several take
 * their column's colour. */
bool family_chart(CurveFamily *family, Chart *chart, Error *error)
{
    const size_t columns = family->columns->count, curves = family->count * columns;
    const bool is_listed = family->by.name && curves <= INK_SERIES_COUNT;
    const bool is_shaded = family->by.name && !is_listed && columns == 1;
    chart->x = family->x;
    chart->y = family->y;
    chart->series_count = is_listed || is_shaded ? curves : columns;
    Series *series = ARENA_NEW(&family->arena, Series, chart->series_count);
    double *shades = ARENA_NEW(&family->arena, double, family->count);
    for (size_t s = 0; series && shades && s < chart->series_count; s++) {
        const size_t member = s / columns, column = s % columns;
        series[s] = join_curves(family, member, is_listed || is_shaded ? member + 1 : family->count,
                                column);
        series[s].name = is_listed   ? legend_of(family, member, column)
                         : is_shaded ? NULL
                                     : family->names[column];
        shades[member] = family->members[member]->key;
    }
    chart->series = series;
    if (is_shaded) {
        chart->shades = shades;
        chart->shade = family->by;
        chart->shade.low = family->members[0]->key;
        chart->shade.high = family->members[family->count - 1]->key;
    }
    return !family->arena.failed || error_no_memory(error);
}
