#include "sweep/grid.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "lang/limits.h"
#include "sim/counts.h"

/* Centuries of work, and still exact as a double. */
static const double MAX_POINTS = 1e15;

static bool check_setting(const Grid *grid, const Setup *setup, size_t setting, Error *error)
{
    const char *name = setup_label(setup, setting)->name;
    size_t index;
    if (setup_kind(setup, setting, &index) == SETTING_INPUT)
        return error_set(error, ERROR_INPUT,
                         "%s is an input; sweep a parameter that it uses, as in "
                         "--param level=0 %s=level --over level=...",
                         name, name);
    if (setup_is_count(setup, setting))
        return error_set(error, ERROR_INPUT,
                         "%s is a count, which changes the columns, so it cannot be swept; run "
                         "the command once for each value",
                         name);
    for (size_t i = 0; i < grid->axis_count; i++)
        if (grid->axes[i].setting == setting)
            return error_set(error, ERROR_INPUT, "%s is swept twice", name);
    return true;
}

/* It cuts up `text`. */
static bool parse_axis(const Grid *grid, const Setup *setup, char *text, GridAxis *axis,
                       Error *error)
{
    char *from = strchr(text, '='), *to = from ? strchr(from, ':') : NULL;
    char *count = to ? strchr(to + 1, ':') : NULL;
    if (!count || strchr(count + 1, ':'))
        return error_set(error, ERROR_INPUT, "write NAME=FROM:TO:COUNT, as in theta=0:pi:50");
    *from++ = *to++ = *count++ = '\0';
    double points;
    if (!setup_find(setup, text, &axis->setting, error) ||
        !check_setting(grid, setup, axis->setting, error) ||
        !setup_evaluate(setup, from, &axis->from, error) ||
        !setup_evaluate(setup, to, &axis->to, error) ||
        !setup_evaluate(setup, count, &points, error))
        return false;
    if (points < 1 || points != floor(points))
        return error_set(error, ERROR_INPUT,
                         "the last number counts the points, so it must be a whole number from 1");
    if (points * (double)grid_size(grid) > MAX_POINTS)
        return error_set(error, ERROR_INPUT, "a grid may have at most %s points",
                         number_text(MAX_POINTS).text);
    axis->count = (uint64_t)points;
    return true;
}

bool grid_add_axis(Grid *grid, const Setup *setup, const char *text, Error *error)
{
    if (grid->axis_count == GRID_MAX_AXES)
        return error_set(error, ERROR_INPUT, "a grid may have at most %d axes", GRID_MAX_AXES);
    Arena arena = {0};
    char *copy = arena_copy_string(&arena, text);
    bool parsed = copy ? parse_axis(grid, setup, copy, &grid->axes[grid->axis_count], error)
                       : error_no_memory(error);
    arena_free(&arena);
    grid->axis_count += parsed;
    return parsed;
}

uint64_t grid_size(const Grid *grid)
{
    uint64_t size = 1;
    for (size_t i = 0; i < grid->axis_count; i++)
        size *= grid->axes[i].count;
    return size;
}

uint64_t grid_index(const Grid *grid, uint64_t point, size_t axis)
{
    for (size_t i = axis + 1; i < grid->axis_count; i++)
        point /= grid->axes[i].count;
    return point % grid->axes[axis].count;
}

/* 0.3, not 0.30000000000000004: the short decimal that is within rounding, if there is one. */
static double tidy(double value, double size)
{
    double scale = 1;
    while (scale * size < 1e9 && scale < 1e22)
        scale *= 10;
    double decimal = nearbyint(value * scale) / scale;
    return fabs(decimal - value) <= 2 * DBL_EPSILON * size ? decimal + 0.0 : value;
}

double grid_value(const Grid *grid, uint64_t point, size_t axis)
{
    const GridAxis *range = &grid->axes[axis];
    uint64_t index = grid_index(grid, point, axis), last = range->count - 1;
    if (index == 0 || range->from == range->to)
        return range->from;
    if (index == last)
        return range->to;
    /* In this form a range about zero has exactly opposite values. */
    double value = range->from * ((double)(last - index) / (double)last) +
                   range->to * ((double)index / (double)last);
    return tidy(value, fmax(fabs(range->from), fabs(range->to)));
}

uint64_t grid_corner(const Grid *grid, unsigned corner)
{
    uint64_t point = 0;
    for (size_t i = 0; i < grid->axis_count; i++)
        point = point * grid->axes[i].count + (corner >> i & 1 ? grid->axes[i].count - 1 : 0);
    return point;
}

static bool assign_all(const Grid *grid, uint64_t point, Setup *setup, Error *error)
{
    char texts[GRID_MAX_AXES][MODEL_MAX_NAME_BYTES + sizeof "_dot=" + NUMBER_TEXT_SIZE];
    const char *assignments[GRID_MAX_AXES];
    for (size_t i = 0; i < grid->axis_count; i++) {
        snprintf(texts[i], sizeof texts[i], "%s=%s",
                 setup_label(setup, grid->axes[i].setting)->name,
                 number_text(grid_value(grid, point, i)).text);
        assignments[i] = texts[i];
    }
    return setup_assign(setup, assignments, grid->axis_count, error);
}

/* Usually one value has changed. Where bounds tie several together, they must change at once. */
bool grid_apply(const Grid *grid, uint64_t point, Setup *setup, Error *error)
{
    for (size_t i = 0; i < grid->axis_count; i++) {
        const size_t setting = grid->axes[i].setting;
        const NumberText value = number_text(grid_value(grid, point, i));
        const bool is_set = setup->texts[setting] && !strcmp(setup->texts[setting], value.text);
        if (!is_set && !setup_set(setup, setting, value.text, error))
            return assign_all(grid, point, setup, error);
    }
    return true;
}
