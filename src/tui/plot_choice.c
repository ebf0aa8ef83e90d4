#include "tui/plot_choice.h"

#include <string.h>

#include "sim/attitude.h"

/* The first angle that starts displaced, or else the first angle, or else the first coordinate. */
static size_t default_coordinate(const Setup *setup)
{
    const Description *description = &setup->model->description;
    size_t best = 0;
    int best_score = 0;
    for (size_t i = 0; i < description->coordinate_count; i++) {
        int score = description->variables[i].is_angle ? 1 + (setup->start[i] != 0) : 0;
        best = score > best_score ? i : best;
        best_score = score > best_score ? score : best_score;
    }
    return best;
}

/* The first coordinate, unless it is an orientation's spare one: then the first spin. */
static size_t leading_column(const Model *model)
{
    const Columns columns = columns_of(model);
    const bool is_spare = description_orientation_of(&model->description, 0) != NULL;
    return is_spare ? columns.count + ORIENTATION_ANGLES : columns.state;
}

/* An attitude's parts mostly spin too fast to chart, so an output is preferred to them. */
static size_t default_column(const Setup *setup)
{
    const Columns columns = columns_of(setup->model);
    const size_t coordinate = default_coordinate(setup), leading = leading_column(setup->model);
    if (coordinate > 0 || leading == columns.state)
        return columns.state + coordinate;
    return setup->model->description.output_count > 0 ? columns.outputs : leading;
}

void plotter_choose_defaults(Plotter *plotter, const Setup *setup)
{
    plotter->kept_count = 0;
    section_free(&plotter->section);
    plotter->first_column = default_column(setup);
    plotter_follow(plotter, plotter->first_column);
}

void plotter_follow(Plotter *plotter, size_t column)
{
    size_t first = columns_of(plotter->model).state;
    size_t coordinates = plotter->model->description.coordinate_count;
    bool has_partner = column >= first && column < first + 2 * coordinates;
    plotter->time_column = column;
    plotter->has_own_x = false;
    plotter->phase_x =
        has_partner ? first + (column - first) % coordinates : leading_column(plotter->model);
    plotter->phase_y = has_partner ? plotter->phase_x + coordinates : column;
    const size_t parts = columns_of(plotter->model).count;
    if (column >= parts) {
        plotter->phase_x =
            column - (attitude_part_is_angle(column - parts) ? 0 : ORIENTATION_ANGLES);
        plotter->phase_y = plotter->phase_x + ORIENTATION_ANGLES;
    }
    if (plotter->phase_y == plotter->phase_x && plotter->model->description.variable_count > 1)
        plotter->phase_y++;
    plotter_fit_afresh(plotter);
}

bool plotter_follows_choice(const Plotter *plotter)
{
    return plotter->time_column != plotter->first_column;
}

size_t plotter_place_of(const Plotter *plotter, size_t column)
{
    size_t place = 0;
    while (place < plotter->kept_count && plotter->kept[place] != column)
        place++;
    return place;
}

size_t plotter_columns(const Plotter *plotter, size_t columns[MAX_KEPT_COLUMNS + 1])
{
    const size_t place = plotter_place_of(plotter, plotter->time_column);
    memcpy(columns, plotter->kept, sizeof plotter->kept);
    columns[place] = plotter->time_column;
    return plotter->kept_count + (place == plotter->kept_count);
}

bool plotter_keep(Plotter *plotter, size_t column, Error *error)
{
    if (plotter_place_of(plotter, column) < plotter->kept_count)
        return true;
    if (plotter->kept_count == MAX_KEPT_COLUMNS)
        return error_set(error, ERROR_INPUT, "the chart keeps at most %d columns",
                         MAX_KEPT_COLUMNS);
    plotter->kept[plotter->kept_count++] = column;
    plotter_follow(plotter, column);
    return true;
}

void plotter_drop(Plotter *plotter, size_t place)
{
    memmove(plotter->kept + place, plotter->kept + place + 1,
            (--plotter->kept_count - place) * sizeof *plotter->kept);
    if (plotter->kept_count > 0)
        plotter_follow(plotter, plotter->kept[plotter->kept_count - 1]);
    plotter_fit_afresh(plotter);
}

static bool find_column(const Model *model, const char *name, size_t length, size_t *column,
                        Error *error)
{
    Text text = {0};
    text_append_span(&text, name, length);
    bool is_found = attitude_find(&model->description, text_string(&text), column);
    if (is_found)
        *column += columns_of(model).count;
    else
        is_found = column_find(model, text_string(&text), column, error);
    text_free(&text);
    return is_found;
}

bool plotter_choose(Plotter *plotter, const char *columns, Error *error)
{
    const char *colon = strchr(columns, ':'), *name = colon ? colon + 1 : columns;
    const bool has_several = strchr(name, ',') != NULL;
    size_t x = 0, y = 0;
    if (colon && !find_column(plotter->model, columns, (size_t)(colon - columns), &x, error))
        return false;
    do {
        const size_t length = strcspn(name, ",");
        if (!find_column(plotter->model, name, length, &y, error) ||
            (has_several && !plotter_keep(plotter, y, error)))
            return false;
        name += length;
    } while (*name++);
    plotter_follow(plotter, y);
    if (x != 0) {
        plotter->has_own_x = true;
        plotter->phase_x = x;
        plotter->phase_y = y;
    }
    plotter_show(plotter, x == 0 ? PLOT_TIME : PLOT_PHASE);
    return true;
}
