#include "sweep/grid.h"

#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "lang/limits.h"
#include "sim/counts.h"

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

/* The first drawn axis stands for them all in the numbering of the points. */
static size_t leader_of(const Grid *grid, size_t axis)
{
    for (size_t i = 0; i < axis; i++)
        if (axis_is_drawn(&grid->axes[i]) && axis_is_drawn(&grid->axes[axis]))
            return i;
    return axis;
}

/* The factor by which an axis multiplies the number of points. */
static uint64_t extent_of(const Grid *grid, size_t axis)
{
    return leader_of(grid, axis) == axis ? grid->axes[axis].count : 1;
}

static bool share_count(Grid *grid, size_t axis, Error *error)
{
    uint64_t *shared = &grid->axes[leader_of(grid, axis)].count;
    const uint64_t count = grid->axes[axis].count;
    if (*shared && count && *shared != count)
        return error_set(error, ERROR_INPUT,
                         "drawn axes share their count, and an earlier one has %s",
                         number_text((double)*shared).text);
    if (count)
        *shared = count;
    return true;
}

static bool add_axis(Grid *grid, const Setup *setup, const char *text, Error *error)
{
    if (grid->axis_count == GRID_MAX_AXES)
        return error_set(error, ERROR_INPUT, "a grid may have at most %d axes", GRID_MAX_AXES);
    char *name = arena_copy_string(&grid->arena, text);
    if (!name)
        return error_no_memory(error);
    char *values = name + strcspn(name, "=");
    if (!*values)
        return error_set(error, ERROR_INPUT, "write NAME=FROM:TO:COUNT, as in theta=0:pi:50");
    *values++ = '\0';
    GridAxis *axis = &grid->axes[grid->axis_count];
    if (!setup_find(setup, name, &axis->setting, error) ||
        !check_setting(grid, setup, axis->setting, error) ||
        !axis_parse(&grid->arena, setup, values, axis, error))
        return false;
    return share_count(grid, grid->axis_count++, error);
}

bool grid_read(Grid *grid, const Setup *setup, const char *const *texts, Error *error)
{
    for (size_t i = 0; texts[i]; i++)
        if (!add_axis(grid, setup, texts[i], error))
            return error_prefix(error, "--over %s: ", texts[i]);
    double size = 1;
    for (size_t i = 0; i < grid->axis_count; i++) {
        grid->axes[i].count = grid->axes[leader_of(grid, i)].count;
        size *= (double)extent_of(grid, i);
        if (size == 0)
            return error_set(error, ERROR_INPUT, "--over %s: say how many to draw, as in %s:500",
                             texts[i], texts[i]);
        if (size > GRID_MAX_POINTS)
            return error_set(error, ERROR_INPUT, "--over %s: a grid may have at most %s points",
                             texts[i], number_text(GRID_MAX_POINTS).text);
    }
    return true;
}

void grid_free(Grid *grid)
{
    arena_free(&grid->arena);
}

uint64_t grid_size(const Grid *grid)
{
    uint64_t size = 1;
    for (size_t i = 0; i < grid->axis_count; i++)
        size *= extent_of(grid, i);
    return size;
}

uint64_t grid_index(const Grid *grid, uint64_t point, size_t axis)
{
    for (size_t i = leader_of(grid, axis) + 1; i < grid->axis_count; i++)
        point /= extent_of(grid, i);
    return point % grid->axes[axis].count;
}

double grid_value(const Grid *grid, uint64_t point, size_t axis)
{
    return axis_value(&grid->axes[axis], grid->seed, grid_index(grid, point, axis));
}

uint64_t grid_noise_seed(const Grid *grid, uint64_t point)
{
    return grid->seed * grid_size(grid) + point;
}

static bool assign_all(const Grid *grid, const double *values, Setup *setup, Error *error)
{
    char texts[GRID_MAX_AXES][MODEL_MAX_NAME_BYTES + sizeof "_dot=" + NUMBER_TEXT_SIZE];
    const char *assignments[GRID_MAX_AXES];
    for (size_t i = 0; i < grid->axis_count; i++) {
        snprintf(texts[i], sizeof texts[i], "%s=%s",
                 setup_label(setup, grid->axes[i].setting)->name, number_text(values[i]).text);
        assignments[i] = texts[i];
    }
    return setup_assign(setup, assignments, grid->axis_count, error);
}

/* Usually one value has changed. Where bounds tie several together, they must change at once. */
static bool apply_values(const Grid *grid, const double *values, Setup *setup, Error *error)
{
    for (size_t i = 0; i < grid->axis_count; i++) {
        const size_t setting = grid->axes[i].setting;
        const NumberText value = number_text(values[i]);
        const bool is_set = setup->texts[setting] && !strcmp(setup->texts[setting], value.text);
        if (!is_set && !setup_set(setup, setting, value.text, error))
            return assign_all(grid, values, setup, error);
    }
    return true;
}

bool grid_apply(const Grid *grid, uint64_t point, Setup *setup, Error *error)
{
    double values[GRID_MAX_AXES] = {0};
    for (size_t i = 0; i < grid->axis_count; i++)
        values[i] = grid_value(grid, point, i);
    return apply_values(grid, values, setup, error);
}

bool grid_apply_corner(const Grid *grid, unsigned corner, Setup *setup, Error *error)
{
    double values[GRID_MAX_AXES] = {0};
    for (size_t i = 0; i < grid->axis_count; i++) {
        const GridAxis *axis = &grid->axes[i];
        values[i] = corner >> i & 1 && axis->count > 1 ? axis->to : axis->from;
    }
    return apply_values(grid, values, setup, error);
}
