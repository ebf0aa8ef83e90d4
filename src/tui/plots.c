#include "tui/plots.h"

#include <string.h>

#include "tui/plot_draft.h"

_Static_assert((int)MAX_CROSSINGS < (int)PLOTTER_MAX_POINTS, "a section must fit the points");

static const double ghost_sweep = 20;

static size_t portrait_start(const Samples *rows)
{
    return rows->count > PORTRAIT_ROWS ? rows->count - PORTRAIT_ROWS : 0;
}

static void add_sweep(PlotDraft *draft, const Samples *samples, size_t column, double scale,
                      const char *name)
{
    const Model *model = draft->plotter->model;
    size_t count = 0;
    double end = samples->count > 0 ? samples_row(samples, samples->count - 1)[0] : 0;
    for (size_t i = samples_from(samples, end - draft->chart.sweep); i < samples->count; i++) {
        const double *row = samples_row(samples, i);
        const double value =
            column < samples->width ? row[column] : shown_value(model, row, column);
        draft->unused[count++] = (Point){row[0], scale * value};
    }
    draft_end_series(draft, name, count, CURVE_LINE);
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
static void add_measured(PlotDraft *draft, size_t x_column, size_t y_column, bool wraps)
{
    const Plotter *plotter = draft->plotter;
    const Measurements *data = plotter->data;
    const Samples *rows = &plotter->rows;
    const MeasuredSeries *xs = data ? measurements_find(data, x_column) : NULL;
    const MeasuredSeries *ys = data ? measurements_find(data, y_column) : NULL;
    if (!ys || (x_column > 0 && !xs) || rows->count == 0)
        return;
    const double end = samples_row(rows, rows->count - 1)[0];
    const double start = fmax(samples_row(rows, portrait_start(rows))[0],
                              x_column > 0 ? 0 : end - draft->chart.sweep);
    const size_t first = measurements_row_from(data, start);
    const size_t last = measurements_row_from(data, nextafter(end, INFINITY));
    const size_t stride = 1 + (last - first) / (POINTS_PER_SERIES - 1);
    const double x_scale = quantity_of_column(plotter->model, x_column).scale;
    const double y_scale = quantity_of_column(plotter->model, y_column).scale;
    size_t count = 0, sample = portrait_start(rows);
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
    const size_t place = draft->chart.series_count == 1 ? 0 : plotter_place_of(plotter, y_column);
    for (size_t i = 0; draft->chart.series_count > 1 && i < count; i++)
        draft->unused[i].y *= pow(10, draft->pane->powers[place]);
    if (draft->chart.series_count == 1)
        draft->series[0].name = "model";
    draft_end_series(draft, "data", count, CURVE_POINTS);
}

static void draft_time(PlotDraft *draft)
{
    const Plotter *plotter = draft->plotter;
    size_t columns[MAX_KEPT_COLUMNS + 1];
    const size_t count = plotter_columns(plotter, columns);
    for (size_t i = 0; i < count; i++)
        add_sweep(draft, &plotter->rows, columns[i],
                  quantity_of_column(plotter->model, columns[i]).scale, NULL);
    draft_name_columns(draft, columns, count);
    add_measured(draft, 0, plotter->time_column, false);
}

static void add_orbit(PlotDraft *draft, size_t y_column, bool wraps)
{
    const Plotter *plotter = draft->plotter;
    const Samples *rows = &plotter->rows;
    const double x_scale = quantity_of_column(plotter->model, plotter->phase_x).scale;
    const double y_scale = quantity_of_column(plotter->model, y_column).scale;
    size_t count = 0;
    for (size_t i = portrait_start(rows); i < rows->count; i++) {
        const double *row = samples_row(rows, i);
        Point point = {x_scale * shown_value(plotter->model, row, plotter->phase_x),
                       y_scale * shown_value(plotter->model, row, y_column)};
        if (wraps)
            point.x = remainder(point.x, 360);
        if (wraps && count > 0 && fabs(point.x - draft->unused[count - 1].x) > 180)
            draft->unused[count++] = (Point){NAN, NAN};
        draft->unused[count++] = point;
    }
    draft_end_series(draft, NULL, count, CURVE_LINE);
}

static void put_on_x_axis(PlotDraft *draft, size_t column)
{
    const Quantity x = quantity_of_column(draft->plotter->model, column);
    draft->chart.x = (Axis){.name = x.name, .unit = x.unit};
    draft->chart.sweep = 0;
}

/* An angle that goes round and round is wrapped, so that its orbit closes. */
static void draft_phase(PlotDraft *draft)
{
    const Plotter *plotter = draft->plotter;
    const bool wraps = draft_goes_round(draft, plotter->phase_x, portrait_start(&plotter->rows));
    size_t columns[MAX_KEPT_COLUMNS + 1] = {plotter->phase_y};
    const size_t count = plotter->has_own_x ? plotter_columns(plotter, columns) : 1;
    put_on_x_axis(draft, plotter->phase_x);
    for (size_t i = 0; i < count; i++)
        add_orbit(draft, columns[i], wraps);
    draft_name_columns(draft, columns, count);
    add_measured(draft, plotter->phase_x, plotter->phase_y, wraps);
}

static void draft_energy(PlotDraft *draft)
{
    const Plotter *plotter = draft->plotter;
    Columns columns = columns_of(plotter->model);
    if (columns.energy == COLUMN_ABSENT) {
        draft_time(draft);
        return;
    }
    draft->chart.y =
        (Axis){.name = "energy", .unit = column_label(plotter->model, columns.energy).unit};
    if (columns.kinetic != COLUMN_ABSENT) {
        add_sweep(draft, &plotter->rows, columns.kinetic, 1, "kinetic");
        add_sweep(draft, &plotter->rows, columns.potential, 1, "potential");
    }
    add_sweep(draft, &plotter->rows, columns.energy, 1, "total");
}

/* The points of a periodic orbit differ by rounding alone, which must not look like a cloud. So an
 * axis on which they take up little of the motion's range shows all of that. */
static void keep_in_proportion(const PlotDraft *draft, Axis *axis, size_t column, double low,
                               double high)
{
    const double least_share = 0.05;
    const Plotter *plotter = draft->plotter;
    const double scale = quantity_of_column(plotter->model, column).scale;
    const size_t first = portrait_start(&plotter->rows);
    const bool wraps = draft_goes_round(draft, column, first);
    double lowest = low, highest = high;
    for (size_t i = first; i < plotter->rows.count; i++) {
        const double value = shown_value(plotter->model, samples_row(&plotter->rows, i), column);
        lowest = fmin(lowest, scale * (wraps ? within_turn(value) : value));
        highest = fmax(highest, scale * (wraps ? within_turn(value) : value));
    }
    if (!(high - low < least_share * (highest - lowest)))
        return;
    const double step = pow(10, floor(log10((highest - lowest) / 2))) / 2;
    axis->low = step * floor(lowest / step - 0.25);
    axis->high = step * ceil(highest / step + 0.25);
}

static Rectangle bounds_of(const PlotDraft *draft)
{
    Rectangle bounds = RECTANGLE_EMPTY;
    for (const Point *point = draft->plotter->points; point < draft->unused; point++)
        rectangle_include(&bounds, *point);
    return bounds;
}

static void draft_section(PlotDraft *draft)
{
    const Plotter *plotter = draft->plotter;
    const char *where = text_string(&plotter->section.words);
    size_t columns[2];
    const size_t count = plotter_section_points(plotter, columns, draft->unused);
    draft_end_series(draft, NULL, count, CURVE_POINTS);
    put_on_x_axis(draft, columns[0]);
    draft_name_columns(draft, columns + 1, 1);
    const Rectangle bounds = bounds_of(draft);
    keep_in_proportion(draft, &draft->chart.x, columns[0], bounds.low.x, bounds.high.x);
    keep_in_proportion(draft, &draft->chart.y, columns[1], bounds.low.y, bounds.high.y);
    text_format(&draft->title, "%s %s", draft->chart.y.name, where);
    if (count == 0 && plotter->source == ROW_RECORDED_CONTROLLED)
        text_append(&draft->excuse, "a recording does not hold what the controller did between "
                                    "its rows; Enter takes over");
    else if (count == 0)
        text_format(&draft->excuse, "no point yet %s; ] runs faster, and s takes another section",
                    where);
}

static void draft_ghosts(PlotDraft *draft)
{
    const Model *model = draft->plotter->model;
    const Ghosts *ghosts = draft->ghosts;
    const size_t energy = columns_of(model).energy;
    draft->chart.y = ghosts_measure_separation(ghosts, model)
                         ? (Axis){.name = "separation"}
                         : (Axis){.name = "drift", .unit = column_label(model, energy).unit};
    draft->chart.y.logarithmic = true;
    draft->chart.sweep = ghost_sweep;
    for (size_t i = 0; i < ghosts->count && i < MAX_SERIES; i++)
        add_sweep(draft, &ghosts->log, 1 + i, 1, ghosts->members[i].name);
}

static void (*const drafters[PLOT_KINDS])(PlotDraft *draft) = {
    [PLOT_TIME] = draft_time,         [PLOT_PHASE] = draft_phase,
    [PLOT_ENERGY] = draft_energy,     [PLOT_SECTION] = draft_section,
    [PLOT_SPECTRUM] = draft_spectrum, [PLOT_POTENTIAL] = draft_potential,
    [PLOT_GHOSTS] = draft_ghosts,     [PLOT_NONE] = draft_time};

static PlotKind kind_in(const Plotter *plotter, const Pane *pane)
{
    if (pane == &plotter->side)
        return plotter->kind == PLOT_PHASE ? PLOT_TIME : PLOT_PHASE;
    return plotter->kind;
}

/* A spectrum is dear and changes slowly, so it is taken once in each simulated second. */
static double stamp_of(const Plotter *plotter, PlotKind kind)
{
    if (kind == PLOT_SECTION)
        return (double)plotter->crossings.edits;
    return kind == PLOT_SPECTRUM ? floor(plotter->time) : NAN;
}

bool plots_are_current(const Plotter *plotter, const Pane *pane)
{
    return pane->stamp == stamp_of(plotter, kind_in(plotter, pane));
}

/* The title names y, so the chart's own heading is needed only for a legend. */
static void set_title(Pane *pane, PlotDraft *draft)
{
    Chart *chart = &draft->chart;
    if (draft->title.length > 0)
        snprintf(pane->title, sizeof pane->title, "%s", draft->title.data);
    else
        snprintf(pane->title, sizeof pane->title, "%s against %s", chart->y.name, chart->x.name);
    const bool has_legend = chart->series_count > 1 && draft->series[0].name;
    pane->unit = has_legend ? NULL : chart->y.unit;
    chart->y.name = NULL;
    chart->y.unit = has_legend ? chart->y.unit : NULL;
}

/* A value that holds still but for rounding is drawn as still. */
static void hide_rounding(Axis *axis, double low, double high)
{
    const double rounding = 1e-9, margin = 0.1;
    if (axis->logarithmic || axis->low < axis->high || !(high - low < rounding * fabs(low)))
        return;
    axis->low = low - margin * fabs(low);
    axis->high = low + margin * fabs(low);
}

void plots_draw(Plotter *plotter, Pane *pane, const Ghosts *ghosts, const double *row)
{
    const PlotKind kind = kind_in(plotter, pane);
    PlotDraft draft = {
        .plotter = plotter, .pane = pane, .ghosts = ghosts, .row = row, .unused = plotter->points};
    draft.chart = (Chart){.x = {.name = "t", .unit = "s"},
                          .series = draft.series,
                          .sweep = PLOTTER_SWEEP,
                          .memory = &pane->memory};
    drafters[kind](&draft);
    snprintf(pane->excuse, sizeof pane->excuse, "%s", text_string(&draft.excuse));
    if (*pane->excuse) {
        snprintf(pane->title, sizeof pane->title, "%s", plot_kind_names[kind]);
        pane->unit = NULL;
    } else {
        const Rectangle bounds = bounds_of(&draft);
        hide_rounding(&draft.chart.x, bounds.low.x, bounds.high.x);
        hide_rounding(&draft.chart.y, bounds.low.y, bounds.high.y);
        set_title(pane, &draft);
        chart_draw(&draft.chart, &pane->canvas);
    }
    pane->stamp = stamp_of(plotter, kind);
    text_free(&draft.names);
    text_free(&draft.title);
    text_free(&draft.excuse);
}
