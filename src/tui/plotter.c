#include "tui/plotter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "tui/numerals.h"

const char *const plot_kind_names[PLOT_KINDS + 1] = {"time",     "phase",     "energy", "section",
                                                     "spectrum", "potential", "ghosts", "none"};

static void redraw(Plotter *plotter)
{
    plotter->main.stamp = plotter->side.stamp = NAN;
}

void plotter_fit_afresh(Plotter *plotter)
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

bool plotter_reset(Plotter *plotter, const Setup *setup, Error *error)
{
    const Columns columns = columns_of(setup->model);
    plotter->model = setup->model;
    plotter->time = INFINITY;
    drop_equations(plotter);
    retrace_free(&plotter->retrace);
    plotter_fit_afresh(plotter);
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
    plotter_fit_afresh(plotter);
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
        plotter_fit_afresh(plotter);
}

static size_t first_crossing(const Plotter *plotter)
{
    return crossings_after(&plotter->crossings, changes_latest(&plotter->edits));
}

/* The variable that crosses is the same at every point, so another takes its place. */
static void section_columns(const Plotter *plotter, size_t *x, size_t *y)
{
    const Description *description = &plotter->model->description;
    const size_t first = columns_of(plotter->model).state, count = description->coordinate_count;
    const size_t fixed = plotter->section.fixed;
    *x = plotter->phase_x;
    *y = plotter->phase_y;
    if (fixed == SECTION_NO_VARIABLE || plotter->has_own_x)
        return;
    if (count > 1 && fixed < 2 * count && *x == first + fixed % count) {
        *x = first + (fixed % count == 0);
        *y = *x + count;
    } else if (description->variable_count > 2 && (*x == first + fixed || *y == first + fixed)) {
        size_t other = first;
        while (other == *x || other == *y)
            other++;
        *(*x == first + fixed ? x : y) = other;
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
    plotter_fit_afresh(plotter);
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
