#include "tui/plotter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "sim/attitude.h"
#include "tui/numerals.h"

/* A portrait may need a break after every point. */
enum { MAX_SERIES = INK_SERIES_COUNT, POINTS_PER_SERIES = 2 * SAMPLES_CAPACITY };

static const double ghost_sweep = 20;

typedef struct {
    Chart chart;
    Series series[MAX_SERIES];
    Point *unused;
    const Model *model;
} Draft;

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

static void fit_afresh(Plotter *plotter)
{
    plotter->main.memory = plotter->side.memory = (ChartMemory){0};
}

bool plotter_reset(Plotter *plotter, const Setup *setup, Error *error)
{
    Columns columns = columns_of(setup->model);
    plotter->model = setup->model;
    plotter_follow(plotter, default_column(setup));
    if (!plotter->points)
        plotter->points = calloc(MAX_SERIES, POINTS_PER_SERIES * sizeof *plotter->points);
    return (plotter->points && samples_reset(&plotter->rows, columns.count)) ||
           error_no_memory(error);
}

void plotter_free(Plotter *plotter)
{
    samples_free(&plotter->rows);
    canvas_free(&plotter->main.canvas);
    canvas_free(&plotter->side.canvas);
    free(plotter->points);
    *plotter = (Plotter){0};
}

void plotter_forget(Plotter *plotter)
{
    plotter->rows.count = 0;
    fit_afresh(plotter);
}

void plotter_show(Plotter *plotter, PlotKind kind)
{
    plotter->kind = kind;
    plotter->was_asked_for = true;
    fit_afresh(plotter);
}

void plotter_follow(Plotter *plotter, size_t column)
{
    size_t first = columns_of(plotter->model).state;
    size_t coordinates = plotter->model->description.coordinate_count;
    bool has_partner = column >= first && column < first + 2 * coordinates;
    plotter->time_column = column;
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

bool plotter_choose(Plotter *plotter, const char *columns, Error *error)
{
    const char *colon = strchr(columns, ':');
    size_t x = 0, y = 0;
    Text x_name = {0};
    text_append_span(&x_name, columns, colon ? (size_t)(colon - columns) : 0);
    bool found = (!colon || column_find(plotter->model, text_string(&x_name), &x, error)) &&
                 column_find(plotter->model, colon ? colon + 1 : columns, &y, error);
    text_free(&x_name);
    if (!found)
        return error_prefix(error, "--chart: ");
    plotter_follow(plotter, y);
    if (x != 0) {
        plotter->phase_x = x;
        plotter->phase_y = y;
    }
    plotter_show(plotter, x == 0 ? PLOT_TIME : PLOT_PHASE);
    return true;
}

static void end_series(Draft *draft, const char *name, size_t count)
{
    draft->series[draft->chart.series_count++] = (Series){name, draft->unused, count, CURVE_LINE};
    draft->unused += count;
}

static void add_sweep(Draft *draft, const Samples *samples, size_t column, double scale,
                      const char *name)
{
    size_t count = 0;
    double end = samples->count > 0 ? samples_row(samples, samples->count - 1)[0] : 0;
    for (size_t i = 0; i < samples->count; i++) {
        const double *row = samples_row(samples, i);
        if (row[0] >= end - draft->chart.sweep)
            draft->unused[count++] = (Point){
                row[0], scale * (column < samples->width ? row[column]
                                                         : shown_value(draft->model, row, column))};
    }
    end_series(draft, name, count);
}

/* A sensor may give an angle within one turn, so it is drawn on the turn that the model is on.
 * `sample` moves on through the rows as the time does. */
static double beside_model(const Plotter *plotter, size_t column, double time, double value,
                           size_t *sample)
{
    const Samples *rows = &plotter->rows;
    while (*sample + 1 < rows->count && samples_row(rows, *sample)[0] < time)
        ++*sample;
    const double own = samples_row(rows, *sample)[column];
    return own - measured_difference(plotter->model, column, own, value);
}

/* The measured points of the stretch that the rows cover, thinned evenly if they are too many. */
static void add_measured(Draft *draft, const Plotter *plotter, size_t x_column, size_t y_column,
                         bool wraps)
{
    const Measurements *data = plotter->data;
    const Samples *rows = &plotter->rows;
    const MeasuredSeries *xs = data ? measurements_find(data, x_column) : NULL;
    const MeasuredSeries *ys = data ? measurements_find(data, y_column) : NULL;
    if (!ys || (x_column > 0 && !xs) || rows->count == 0)
        return;
    const double end = samples_row(rows, rows->count - 1)[0];
    const double start = fmax(samples_row(rows, 0)[0], x_column > 0 ? 0 : end - draft->chart.sweep);
    const size_t first = measurements_row_from(data, start);
    const size_t last = measurements_row_from(data, nextafter(end, INFINITY));
    const size_t stride = 1 + (last - first) / (POINTS_PER_SERIES - 1);
    const double x_scale = quantity_of_column(plotter->model, x_column).scale;
    const double y_scale = quantity_of_column(plotter->model, y_column).scale;
    size_t count = 0, sample = 0;
    for (size_t block = first - first % stride; block < last && count < POINTS_PER_SERIES;
         block += stride) {
        size_t row = block < first ? first : block;
        while (row + 1 < last && row + 1 < block + stride && isnan(ys->values[row]))
            row++;
        const double time = data->times[row];
        const double x =
            xs ? x_scale * beside_model(plotter, x_column, time, xs->values[row], &sample) : time;
        const double y = y_scale * beside_model(plotter, y_column, time, ys->values[row], &sample);
        if (!isnan(x) && !isnan(y))
            draft->unused[count++] = (Point){wraps ? remainder(x, 360) : x, y};
    }
    draft->series[0].name = "model";
    end_series(draft, "data", count);
    draft->series[draft->chart.series_count - 1].style = CURVE_POINTS;
}

static void draft_time(Draft *draft, const Plotter *plotter)
{
    Quantity y = quantity_of_column(plotter->model, plotter->time_column);
    draft->chart.y = (Axis){.name = y.name, .unit = y.unit};
    add_sweep(draft, &plotter->rows, plotter->time_column, y.scale, NULL);
    add_measured(draft, plotter, 0, plotter->time_column, false);
}

static bool passes_a_turn(const Samples *samples, size_t column)
{
    for (size_t i = 0; i < samples->count; i++) {
        if (fabs(samples_row(samples, i)[column]) > 2 * NUMBER_PI)
            return true;
    }
    return false;
}

/* An angle that goes round and round is wrapped, so that its orbit closes. */
static void draft_phase(Draft *draft, const Plotter *plotter)
{
    const Samples *rows = &plotter->rows;
    Quantity x = quantity_of_column(plotter->model, plotter->phase_x);
    Quantity y = quantity_of_column(plotter->model, plotter->phase_y);
    bool wraps =
        x.is_angle && (plotter->phase_x >= rows->width || passes_a_turn(rows, plotter->phase_x));
    draft->chart.x = (Axis){.name = x.name, .unit = x.unit};
    draft->chart.y = (Axis){.name = y.name, .unit = y.unit};
    draft->chart.sweep = 0;
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const double *row = samples_row(rows, i);
        Point point = {x.scale * shown_value(plotter->model, row, plotter->phase_x),
                       y.scale * shown_value(plotter->model, row, plotter->phase_y)};
        if (wraps)
            point.x = remainder(point.x, 360);
        if (wraps && count > 0 && fabs(point.x - draft->unused[count - 1].x) > 180)
            draft->unused[count++] = (Point){NAN, NAN};
        draft->unused[count++] = point;
    }
    end_series(draft, NULL, count);
    add_measured(draft, plotter, plotter->phase_x, plotter->phase_y, wraps);
}

static void draft_energy(Draft *draft, const Plotter *plotter)
{
    Columns columns = columns_of(plotter->model);
    draft->chart.y =
        (Axis){.name = "energy", .unit = column_label(plotter->model, columns.energy).unit};
    if (columns.kinetic != COLUMN_ABSENT) {
        add_sweep(draft, &plotter->rows, columns.kinetic, 1, "kinetic");
        add_sweep(draft, &plotter->rows, columns.potential, 1, "potential");
    }
    add_sweep(draft, &plotter->rows, columns.energy, 1, "total");
}

static void draft_ghosts(Draft *draft, const Plotter *plotter, const Ghosts *ghosts)
{
    const size_t energy = columns_of(plotter->model).energy;
    draft->chart.y =
        ghosts_measure_separation(ghosts, plotter->model)
            ? (Axis){.name = "separation"}
            : (Axis){.name = "drift", .unit = column_label(plotter->model, energy).unit};
    draft->chart.y.logarithmic = true;
    draft->chart.sweep = ghost_sweep;
    for (size_t i = 0; i < ghosts->count && i < MAX_SERIES; i++)
        add_sweep(draft, &ghosts->log, 1 + i, 1, ghosts->members[i].name);
}

/* The title names y, so the chart's own heading is needed only for a legend. */
static void set_title(Pane *pane, Chart *chart)
{
    snprintf(pane->title, sizeof pane->title, "%s against %s", chart->y.name, chart->x.name);
    bool has_legend = chart->series_count > 1;
    pane->unit = has_legend ? NULL : chart->y.unit;
    chart->y.name = NULL;
    chart->y.unit = has_legend ? chart->y.unit : NULL;
}

void plotter_draw(Plotter *plotter, Pane *pane, const Ghosts *ghosts)
{
    PlotKind kind = plotter->kind;
    if (pane == &plotter->side)
        kind = kind == PLOT_PHASE ? PLOT_TIME : PLOT_PHASE;
    Draft draft = {.model = plotter->model, .unused = plotter->points};
    draft.chart = (Chart){.x = {.name = "t", .unit = "s"},
                          .series = draft.series,
                          .sweep = PLOTTER_SWEEP,
                          .memory = &pane->memory};
    if (kind == PLOT_PHASE)
        draft_phase(&draft, plotter);
    else if (kind == PLOT_ENERGY && columns_of(plotter->model).energy != COLUMN_ABSENT)
        draft_energy(&draft, plotter);
    else if (kind == PLOT_GHOSTS)
        draft_ghosts(&draft, plotter, ghosts);
    else
        draft_time(&draft, plotter);
    set_title(pane, &draft.chart);
    chart_draw(&draft.chart, &pane->canvas);
}
