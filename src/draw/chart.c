#include "draw/chart.h"

#include "base/utf8.h"
#include "draw/axes.h"

enum {
    FRAMED_ROWS = 4, /* the least with names and ticks */
    FRAMED_COLUMNS = 16,
    RULED_ROWS = 12,  /* the least with a line for the x axis */
    STEADY_LABEL = 5, /* a live chart keeps this much room, so that it does not shift */
    FEW_POINTS = 60   /* each can have a whole cell for its mark */
};

static const char series_marks[INK_SERIES_COUNT + 1] = "*o+x#@%&";
static const double CLIP_MARGIN = 0.4; /* in dots */
static const double SWEEP_GAP = 0.04;  /* of the width, blank ahead of the newest point */

typedef struct {
    const Chart *chart;
    Canvas *canvas;
    Scale x, y;
    PlotCells cells;
    Rectangle dots;
} Plot;

/* A part of a series, moved along x. */
typedef struct {
    double first_x, last_x, shift;
} Pass;

static Point place(const Plot *plot, Point point)
{
    Point size = point_minus(plot->dots.high, plot->dots.low);
    return (Point){plot->dots.low.x + scale_fraction(&plot->x, point.x) * size.x,
                   plot->dots.high.y - scale_fraction(&plot->y, point.y) * size.y};
}

static Point place_in_pass(const Plot *plot, Point point, Pass pass)
{
    if (point.x < pass.first_x || point.x > pass.last_x)
        return POINT_NONE;
    return place(plot, (Point){point.x + pass.shift, point.y});
}

static char mark_of(size_t index)
{
    return series_marks[index % INK_SERIES_COUNT];
}

static void draw_pass(const Plot *plot, size_t index, Pass pass)
{
    const Series *series = &plot->chart->series[index];
    Polyline line = polyline_start(plot->canvas, ink_series(index));
    line.clip = rectangle_grown(plot->dots, CLIP_MARGIN);
    const char *symbol =
        plot->chart->series_count > 1 ? &series_marks[index % INK_SERIES_COUNT] : "";
    for (size_t i = 0; i < series->count; i++) {
        Point at = place_in_pass(plot, series->points[i], pass);
        if (series->style != CURVE_POINTS)
            polyline_to(&line, at);
        else if (rectangle_holds(line.clip, at))
            canvas_dot(plot->canvas, at, *symbol, line.ink);
    }
    polyline_end(&line);
}

static bool marks_every_point(const Series *series)
{
    return series->style == CURVE_MARKED_LINE ||
           (series->style == CURVE_POINTS && series->count <= FEW_POINTS);
}

/* Among several, each series wears its mark at a place of its own, which holds still. */
static void draw_marks(const Plot *plot, size_t index, const Pass *passes, size_t pass_count)
{
    const Series *series = &plot->chart->series[index];
    double share = (double)(index + 1) / (double)(plot->chart->series_count + 1);
    double wanted_x = plot->dots.low.x + share * (plot->dots.high.x - plot->dots.low.x);
    bool everywhere = marks_every_point(series);
    if (!everywhere && (plot->chart->series_count == 1 || !series->name))
        return;
    Point best = {INFINITY, 0};
    for (size_t p = 0; p < pass_count; p++) {
        for (size_t i = 0; i < series->count; i++) {
            Point at = place_in_pass(plot, series->points[i], passes[p]);
            if (!rectangle_holds(rectangle_grown(plot->dots, CLIP_MARGIN), at))
                continue;
            if (everywhere)
                canvas_symbol(plot->canvas, at, mark_of(index), ink_series(index));
            else if (fabs(at.x - wanted_x) < fabs(best.x - wanted_x))
                best = at;
        }
    }
    canvas_symbol(plot->canvas, best, mark_of(index), ink_series(index));
}

/* Without colour, a dotted line would pass for more of the data where they are single dots. */
static bool wants_zero_line(const Plot *plot)
{
    for (size_t s = 0; s < plot->chart->series_count; s++) {
        const Series *series = &plot->chart->series[s];
        if (series->style == CURVE_POINTS && !marks_every_point(series))
            return false;
    }
    return !plot->y.logarithmic && plot->y.low < 0 && plot->y.high > 0 &&
           plot->canvas->glyphs == GLYPHS_BRAILLE;
}

static void draw_data(const Plot *plot)
{
    const Chart *chart = plot->chart;
    Pass passes[2] = {{-INFINITY, INFINITY, 0}};
    size_t pass_count = 1;
    if (chart->sweep > 0) {
        double oldest = chart_latest_x(chart) - (1 - SWEEP_GAP) * chart->sweep;
        passes[0].first_x = oldest;
        passes[pass_count++] = (Pass){oldest, nextafter(plot->x.low, -INFINITY), chart->sweep};
    }
    if (wants_zero_line(plot)) {
        double y = place(plot, (Point){0, 0}).y;
        canvas_dotted_line(plot->canvas, (Point){plot->dots.low.x, y},
                           (Point){plot->dots.high.x, y}, 3 * CELL_WIDTH, INK_FAINT);
    }
    for (size_t s = 0; s < chart->series_count; s++) {
        for (size_t p = 0; p < pass_count; p++)
            draw_pass(plot, s, passes[p]);
    }
    for (size_t s = 0; s < chart->series_count; s++)
        draw_marks(plot, s, passes, pass_count);
}

/* The title, the y axis's name and the legend, on up to `most_rows`. Returns the rows used. */
static int draw_heading(const Chart *chart, Canvas *canvas, int most_rows)
{
    int row = 0, column = 0;
    const AxisTitle y_title = axis_title(&chart->y);
    AxisTitle family = {""};
    if (chart->shades)
        snprintf(family.text, sizeof family.text, "for %.80s from %.6g to %.6g", chart->shade.name,
                 chart->shade.low, chart->shade.high);
    const char *names[] = {chart->title, y_title.text, family.text};
    for (int i = 0; i < 3; i++) {
        if (names[i] && *names[i])
            column = canvas_text(canvas, column, 0, names[i], INK_TEXT) + 2;
    }
    for (size_t s = 0; s < chart->series_count; s++) {
        if (!chart_has_legend_entry(chart, s))
            continue;
        int width = 2 + (int)utf8_count(chart->series[s].name);
        if (column > 0 && column + width > canvas->columns && row + 1 < most_rows) {
            row++;
            column = 0;
        }
        const char mark[] = {mark_of(s), ' ', 0};
        column = canvas_text(canvas, column, row, mark, ink_series(s));
        column = canvas_text(canvas, column, row, chart->series[s].name, ink_series(s)) + 2;
    }
    return column > 0 ? row + 1 : 0;
}

static void equalise(Plot *plot, int columns, int rows)
{
    if (plot->chart->equal)
        scale_equalise(&plot->x, &plot->y,
                       (Point){columns * CELL_WIDTH - 1, rows * CELL_HEIGHT - 1});
}

/* Draws all but the data, and returns the cells that are left for them. */
static PlotCells draw_frame(Plot *plot)
{
    Canvas *canvas = plot->canvas;
    bool ruled = canvas->rows >= RULED_ROWS;
    PlotCells cells = {.top = draw_heading(plot->chart, canvas, canvas->rows / 5)};
    cells.rows = canvas->rows - cells.top - (ruled ? 3 : 1);

    /* The ticks of y may widen it, and take room from x, so scales are made equal twice. */
    equalise(plot, canvas->columns - 1 - STEADY_LABEL, cells.rows);
    bool fixed = plot->chart->y.low < plot->chart->y.high;
    Ticks y_ticks = axes_choose_y_ticks(&plot->y, cells, !fixed);
    int width = y_ticks.label_width;
    width =
        (plot->chart->memory || plot->chart->equal) && width < STEADY_LABEL ? STEADY_LABEL : width;
    cells.left = 1 + (width < canvas->columns / 2 ? width : 0);
    cells.columns = canvas->columns - cells.left;
    equalise(plot, cells.columns, cells.rows);
    if (plot->chart->equal)
        y_ticks = axes_choose_y_ticks(&plot->y, cells, false);
    axes_draw_y(canvas, cells, &y_ticks);

    AxisTitle title = axis_title(&plot->chart->x);
    int title_width = (int)utf8_count(title.text), end = canvas->columns;
    if (ruled) {
        int centred = cells.left + (cells.columns - title_width) / 2;
        canvas_text(canvas, centred > 0 ? centred : 0, canvas->rows - 1, title.text, INK_TEXT);
    } else if (title_width > 0 && title_width <= cells.columns / 2) {
        end -= title_width + 1;
        canvas_text(canvas, end + 1, canvas->rows - 1, title.text, INK_TEXT);
    }
    Ticks x_ticks = scale_ticks_across(&plot->x, cells.columns);
    axes_draw_x(canvas, cells, &x_ticks, ruled, end);
    return cells;
}

void chart_draw(const Chart *chart, Canvas *canvas)
{
    Plot plot = {.chart = chart, .canvas = canvas, .cells = {0, 0, canvas->columns, canvas->rows}};
    scale_fit_chart(chart, &plot.x, &plot.y);
    if (canvas->rows >= FRAMED_ROWS && canvas->columns >= FRAMED_COLUMNS)
        plot.cells = draw_frame(&plot);
    else
        equalise(&plot, canvas->columns, canvas->rows);
    PlotCells cells = plot.cells;
    plot.dots = (Rectangle){{cells.left * CELL_WIDTH, cells.top * CELL_HEIGHT},
                            {(cells.left + cells.columns) * CELL_WIDTH - 1,
                             (cells.top + cells.rows) * CELL_HEIGHT - 1}};
    draw_data(&plot);
}
