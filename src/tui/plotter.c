#include "tui/plotter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "sim/attitude.h"
#include "tui/numerals.h"

const char *const plot_kind_names[PLOT_KINDS + 1] = {"time",     "phase",     "energy", "section",
                                                     "spectrum", "potential", "ghosts", "none"};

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
    const Description *description = &model->description;
    const Columns columns = columns_of(model);
    const bool is_spare =
        description->orientation_count > 0 && description->orientations[0].coordinate == 0;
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

static void redraw(Plotter *plotter)
{
    plotter->main.stamp = plotter->side.stamp = NAN;
}

static void fit_afresh(Plotter *plotter)
{
    plotter->main.memory = plotter->side.memory = (ChartMemory){0};
    memset(plotter->main.powers, 0, sizeof plotter->main.powers);
    memset(plotter->side.powers, 0, sizeof plotter->side.powers);
    plotter->reach = (Reach){INFINITY, -INFINITY, -INFINITY};
    redraw(plotter);
}

static void drop_equations(Plotter *plotter)
{
    setup_destroy(plotter->equations);
    potential_destroy(plotter->potential);
    plotter->equations = NULL;
    plotter->potential = NULL;
    plotter->no_potential.kind = ERROR_NONE;
}

bool plotter_reset(Plotter *plotter, const Setup *setup, bool keeps_choices, Error *error)
{
    const Columns columns = columns_of(setup->model);
    plotter->model = setup->model;
    plotter->time = INFINITY;
    drop_equations(plotter);
    retrace_free(&plotter->retrace);
    fit_afresh(plotter);
    if (!keeps_choices) {
        plotter->kept_count = 0;
        section_free(&plotter->section);
        plotter->first_column = default_column(setup);
        plotter_follow(plotter, plotter->first_column);
    }
    if (!plotter->points)
        plotter->points = calloc(PLOTTER_MAX_POINTS, sizeof *plotter->points);
    return (plotter->points && samples_reset(&plotter->rows, columns.count) &&
            crossings_reset(&plotter->crossings, columns.count)) ||
           error_no_memory(error);
}

void plotter_free(Plotter *plotter)
{
    drop_equations(plotter);
    samples_free(&plotter->rows);
    section_free(&plotter->section);
    crossings_free(&plotter->crossings);
    retrace_free(&plotter->retrace);
    canvas_free(&plotter->main.canvas);
    canvas_free(&plotter->side.canvas);
    free(plotter->points);
    *plotter = (Plotter){0};
}

void plotter_forget(Plotter *plotter)
{
    plotter->rows.count = 0;
    plotter->retrace.has_previous = false;
    fit_afresh(plotter);
}

static bool has_same_equations(const Setup *a, const Setup *b)
{
    const Description *description = &a->model->description;
    if (memcmp(a->parameters, b->parameters, description->parameter_count * sizeof(double)) != 0)
        return false;
    for (size_t i = a->setting_count - description->input_count; i < a->setting_count; i++) {
        if (a->texts[i] && b->texts[i] ? strcmp(a->texts[i], b->texts[i]) != 0
                                       : a->texts[i] != b->texts[i])
            return false;
    }
    return true;
}

void plotter_track(Plotter *plotter, const Setup *setup, double time)
{
    const bool goes_back = time < plotter->time;
    if (goes_back) {
        changes_rewind(&plotter->edits, time);
        changes_rewind(&plotter->disturbances, time);
        crossings_rewind(&plotter->crossings, time);
        plotter->retraced_until = fmin(plotter->retraced_until, time);
        redraw(plotter);
    }
    if (!plotter->equations || !has_same_equations(plotter->equations, setup)) {
        Error ignored;
        if (!goes_back) {
            changes_add(&plotter->edits, plotter->time);
            changes_add(&plotter->disturbances, plotter->time);
        }
        drop_equations(plotter);
        plotter->equations = setup_copy(setup, &ignored);
        section_settle(&plotter->section, setup);
        plotter->reach = (Reach){INFINITY, -INFINITY, -INFINITY};
        redraw(plotter);
    }
    plotter->time = time;
}

void plotter_note_disturbance(Plotter *plotter)
{
    changes_add(&plotter->disturbances, plotter->time);
    redraw(plotter);
}

void plotter_restart_section(Plotter *plotter)
{
    if (plotter->equations)
        section_settle(&plotter->section, plotter->equations);
    crossings_rewind(&plotter->crossings, -INFINITY);
    plotter->retraced_until = -INFINITY;
    if (plotter->kind == PLOT_SECTION)
        fit_afresh(plotter);
}

static size_t first_crossing(const Plotter *plotter)
{
    return crossings_after(&plotter->crossings, changes_latest(&plotter->edits));
}

/* The coordinate that crosses is the same at every point, so another takes its place. */
static void section_columns(const Plotter *plotter, size_t *x, size_t *y)
{
    const Description *description = &plotter->model->description;
    const size_t first = columns_of(plotter->model).state, count = description->coordinate_count;
    const size_t variable = plotter->section.variable;
    *x = plotter->phase_x;
    *y = plotter->phase_y;
    if (variable == SECTION_NO_VARIABLE || plotter->has_own_x || *x != first + variable)
        return;
    if (variable < count && count > 1) {
        *x = first + (variable == 0);
        *y = *x + count;
    }
}

size_t plotter_section_points(const Plotter *plotter, size_t columns[2], Point *points)
{
    const Crossings *crossings = &plotter->crossings;
    const size_t first = first_crossing(plotter);
    section_columns(plotter, &columns[0], &columns[1]);
    const Quantity x = quantity_of_column(plotter->model, columns[0]);
    const Quantity y = quantity_of_column(plotter->model, columns[1]);
    for (size_t i = first; i < crossings->count; i++) {
        const double *row = crossings_row(crossings, i);
        points[i - first] = (Point){shown_value(plotter->model, row, columns[0]),
                                    shown_value(plotter->model, row, columns[1])};
    }
    const size_t count = crossings->count - first;
    bool wraps_x = false, wraps_y = false;
    for (size_t i = 0; i < count; i++) {
        wraps_x = wraps_x || (x.is_angle && fabs(points[i].x) > 2 * NUMBER_PI);
        wraps_y = wraps_y || (y.is_angle && fabs(points[i].y) > 2 * NUMBER_PI);
    }
    for (size_t i = 0; i < count; i++)
        points[i] = (Point){x.scale * (wraps_x ? within_turn(points[i].x) : points[i].x),
                            y.scale * (wraps_y ? within_turn(points[i].y) : points[i].y)};
    return count;
}

void plotter_add_crossing(Plotter *plotter, const double *row)
{
    Crossings *crossings = &plotter->crossings;
    if (crossings->count == crossings->capacity) {
        size_t columns[2];
        plotter_section_points(plotter, columns, plotter->points);
        crossings_thin(crossings, first_crossing(plotter), plotter->points);
    }
    crossings_add(crossings, row);
}

static void hear_crossing(void *plotter, const double *row)
{
    plotter_add_crossing(plotter, row);
}

static void retrace(Plotter *plotter, const Setup *setup, const double *row)
{
    Retrace *retrace = &plotter->retrace;
    const double since = retrace->has_previous ? retrace->previous[0] : row[0];
    if (!retrace_to(retrace, setup, text_string(&plotter->section.expression), row,
                    (RetraceListener){hear_crossing, plotter}))
        crossings_rewind(&plotter->crossings, since);
    plotter->retraced_until = row[0];
}

void plotter_observe(Plotter *plotter, const Setup *setup, const double *row, RowSource source)
{
    plotter_track(plotter, setup, row[0]);
    samples_add(&plotter->rows, row);
    const bool retraces = source == ROW_RECORDED && plotter->kind == PLOT_SECTION;
    if (retraces)
        retrace(plotter, setup, row);
    else
        plotter->retrace.has_previous = false;
    if ((retraces || source == ROW_LIVE) && first_crossing(plotter) == plotter->crossings.count &&
        section_seek_level(&plotter->section, plotter->model, row))
        plotter_restart_section(plotter);
    plotter->source = source;
}

Potential *plotter_potential(Plotter *plotter)
{
    if (!plotter->potential && plotter->no_potential.kind == ERROR_NONE && plotter->equations)
        plotter->potential = potential_create(plotter->equations, &plotter->no_potential);
    return plotter->potential;
}

void plotter_show(Plotter *plotter, PlotKind kind)
{
    plotter->kind = kind;
    plotter->was_asked_for = true;
    fit_afresh(plotter);
}

static bool applies(Plotter *plotter, PlotKind kind, const Ghosts *ghosts)
{
    switch (kind) {
    case PLOT_ENERGY:
        return columns_of(plotter->model).energy != COLUMN_ABSENT;
    case PLOT_SECTION:
        return section_is_worthwhile(&plotter->section, plotter->model);
    case PLOT_POTENTIAL:
        return plotter_potential(plotter) != NULL;
    case PLOT_GHOSTS:
        return ghosts->kind != GHOSTS_NONE;
    default:
        return true;
    }
}

PlotKind plotter_next_kind(Plotter *plotter, const Ghosts *ghosts)
{
    PlotKind kind = plotter->kind;
    do
        kind = (kind + 1) % PLOT_KINDS;
    while (!applies(plotter, kind, ghosts));
    return kind;
}

bool plotter_needs_height(const Plotter *plotter)
{
    const size_t fit_in_one_line = 3;
    return plotter->kind == PLOT_SECTION || plotter->kind == PLOT_SPECTRUM ||
           plotter->kind == PLOT_POTENTIAL ||
           (plotter->kind == PLOT_TIME && plotter->kept_count >= fit_in_one_line);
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
    fit_afresh(plotter);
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
    fit_afresh(plotter);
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
