/* pendula plot: chart columns of a trace or of any CSV, in the terminal or as SVG. */
#include <string.h>

#include "base/number.h"
#include "cli/data_options.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/picture.h"
#include "cli/segment_option.h"
#include "cli/subcommand.h"
#include "draw/chart.h"
#include "trace/plot_columns.h"

static const Option option_x = {"--x", "COLUMN", "the column along the x axis (t, or the first)",
                                OPTION_PLAIN};
static const Option option_wrap = {"--wrap", "A,B", "wrap these angles to (-pi, pi]",
                                   OPTION_REPEATS};
static const Option option_points = {"--points", NULL, "draw points instead of lines",
                                     OPTION_PLAIN};
static const Option option_title = {"--title", "TEXT", "the chart's title", OPTION_PLAIN};

/* Shared among the curves, so that memory does not grow with their number. */
enum { MAX_POINTS = 8 * CURVE_DEFAULT_LIMIT };

typedef struct {
    const Arguments *arguments;
    TraceReader reader; /* of a plain table, only `csv` is used */
    TableView view;
    size_t last_segment;
    CurveStyle style;
    PlotColumns columns;
    uint64_t row_count;
    Curve *curves[PLOT_MAX_SERIES];
    Point previous[PLOT_MAX_SERIES];
    Arena arena;
    Axis x, y;
    Series series[PLOT_MAX_SERIES];
    bool has_point;
} Plot;

static const char *name_of(Plot *plot, PlotColumn column)
{
    return column.index == PLOT_ROW_NUMBER
               ? "row"
               : arena_copy_string(&plot->arena, plot->view.names[column.index]);
}

/* A trace's model knows the units. A chart does without them if that cannot be loaded. */
static bool find_units(Plot *plot, Error *error)
{
    ModelCache models = {0};
    Setup *setup = reconstruct_setup(&plot->reader, &models, error);
    const bool is_sound = setup || !error_is_no_memory(error);
    const size_t known = setup ? columns_of(setup->model).count : 0;
    if (plot->columns.x.index < known && !table_view_is_derived(&plot->view, plot->columns.x.index))
        plot->x.unit =
            arena_copy_string(&plot->arena, column_label(setup->model, plot->columns.x.index).unit);
    const char *shared = NULL;
    for (size_t i = 0; i < plot->columns.count; i++) {
        const size_t index = plot->columns.y[i].index;
        const char *unit = index < known && !table_view_is_derived(&plot->view, index)
                               ? column_label(setup->model, index).unit
                               : "";
        shared = !shared || !strcmp(shared, unit) ? unit : "";
    }
    plot->y.unit = arena_copy_string(&plot->arena, shared ? shared : "");
    setup_destroy(setup);
    model_cache_free(&models);
    return is_sound;
}

static void note_skipped(const Error *why)
{
    output_message("pendula: %s; the column is left out", why->message);
}

static bool start_curves(Plot *plot, Error *error)
{
    PlotColumns *columns = &plot->columns;
    const Arguments *arguments = plot->arguments;
    if (!plot_columns_choose(columns, &plot->view, arguments_value(arguments, &option_x),
                             arguments->words + 1, arguments->word_count - 1, note_skipped, error))
        return false;
    const char *list;
    for (size_t i = 0; (list = arguments_nth(arguments, &option_wrap, i)); i++)
        if (!plot_columns_wrap(columns, &plot->view, list, error))
            return false;
    const size_t share = MAX_POINTS / columns->count;
    for (size_t i = 0; i < columns->count; i++) {
        plot->series[i] = (Series){.name = name_of(plot, columns->y[i]), .style = plot->style};
        plot->curves[i] =
            curve_create(plot->style, share < CURVE_DEFAULT_LIMIT ? share : CURVE_DEFAULT_LIMIT);
        if (!plot->curves[i])
            return error_no_memory(error);
    }
    plot->x.name = name_of(plot, columns->x);
    if (columns->count == 1)
        plot->y.name = plot->series[0].name;
    if (plot->reader.csv.layout.is_trace && !find_units(plot, error))
        return false;
    return !plot->arena.failed || error_no_memory(error);
}

static bool read_value(const Plot *plot, PlotColumn column, double *value, Error *error)
{
    if (column.index == PLOT_ROW_NUMBER) {
        *value = (double)plot->row_count;
        return true;
    }
    *value = plot->view.row[column.index];
    if (column.is_wrapped)
        *value = op_evaluate(OP_WRAP, *value, 0, 0);
    return table_view_check_cell(&plot->view, column.index, error);
}

static bool jumps(PlotColumn column, double from, double to)
{
    return column.is_wrapped && fabs(to - from) > NUMBER_PI;
}

static bool add_row(Plot *plot, Error *error)
{
    const PlotColumns *columns = &plot->columns;
    Point point;
    const bool is_first = plot->row_count++ == 0;
    if (is_first && !data_options_view(plot->arguments, &plot->reader.csv, &plot->view, error))
        return false;
    if (!table_view_take_row(&plot->view, error) || (is_first && !start_curves(plot, error)) ||
        !read_value(plot, columns->x, &point.x, error))
        return false;
    for (size_t i = 0; i < columns->count; i++) {
        if (!read_value(plot, columns->y[i], &point.y, error))
            return false;
        if (jumps(columns->x, plot->previous[i].x, point.x) ||
            jumps(columns->y[i], plot->previous[i].y, point.y))
            curve_add(plot->curves[i], NAN, NAN);
        curve_add(plot->curves[i], point.x, point.y);
        plot->previous[i] = point;
        plot->has_point |= !isnan(point.x) && !isnan(point.y);
    }
    return true;
}

static void break_curves(Plot *plot)
{
    for (size_t i = 0; i < plot->columns.count; i++)
        curve_add(plot->curves[i], NAN, NAN);
}

static bool read_trace(Plot *plot, Error *error)
{
    TraceReader *reader = &plot->reader;
    if (!segment_option_apply(reader, plot->arguments, NULL, &plot->last_segment, error))
        return false;
    for (;;) {
        const TraceItem item = trace_read(reader, error);
        if (item == ITEM_END || (item == ITEM_CLOSE && reader->place.segment == plot->last_segment))
            return true;
        if (item == ITEM_FAILED || (item == ITEM_ROW && !add_row(plot, error)))
            return false;
        if (item == ITEM_CLOSE)
            break_curves(plot);
    }
}

static bool read_table(Plot *plot, Error *error)
{
    Csv *csv = &plot->reader.csv;
    if (arguments_has(plot->arguments, &option_segment))
        return error_set(error, ERROR_INPUT, "--segment needs a trace, and %s is a plain table",
                         csv_name(csv));
    /* In an exported trace, the last column tells where to lift the pen. */
    const size_t last = csv->column_count - 1;
    const bool has_segments =
        csv->column_count > 0 && !strcmp(csv->names[last], TRACE_SEGMENT_COLUMN);
    double segment = 0;
    for (CsvItem item; (item = csv_read(csv, error)) != CSV_END;) {
        if (item == CSV_ROW && has_segments && csv->row[last] != segment) {
            segment = csv->row[last];
            break_curves(plot);
        }
        if (item == CSV_FAILED || (item == CSV_ROW && !add_row(plot, error)))
            return false;
    }
    data_options_note_table(csv);
    return true;
}

static bool read_input(Plot *plot, Error *error)
{
    if (!trace_open_table(&plot->reader, plot->arguments->words[0], error))
        return false;
    return (trace_is_recording(&plot->reader.csv) ? read_trace(plot, error)
                                                  : read_table(plot, error)) &&
           (plot->has_point || error_set(error, ERROR_INPUT, "%s has no numbers to chart",
                                         csv_name(&plot->reader.csv)));
}

static bool check_output(const Arguments *arguments, Error *error)
{
    const char *path = arguments_value(arguments, &option_file);
    const char *glyphs = arguments_value(arguments, &option_glyphs);
    if (path && strcmp(path, "-") != 0 && !picture_has_extension(path, ".svg") &&
        !picture_has_extension(path, ".txt"))
        return error_set(error, ERROR_INPUT, "-o takes a name that ends in .svg or .txt, not %s",
                         path);
    return !glyphs || glyphs_find(glyphs, &(Glyphs){GLYPHS_BRAILLE}, error);
}

static bool print_chart(const Chart *chart, const Arguments *arguments, FILE *file, Error *error)
{
    Picture picture = picture_for(file);
    const char *glyphs = arguments_value(arguments, &option_glyphs);
    return (!glyphs || glyphs_find(glyphs, &picture.glyphs, error)) &&
           picture_print_chart(picture, chart, file, error);
}

static bool write_chart(Plot *plot, Error *error)
{
    for (size_t i = 0; i < plot->columns.count; i++)
        plot->series[i].points = curve_points(plot->curves[i], &plot->series[i].count);
    const Chart chart = {.title = arguments_value(plot->arguments, &option_title),
                         .x = plot->x,
                         .y = plot->y,
                         .series = plot->series,
                         .series_count = plot->columns.count};
    OutputFile output = {0};
    bool written = output_open(&output, plot->arguments, error);
    if (written && picture_has_extension(output.name, ".svg"))
        chart_write_svg(&chart, output.file);
    else if (written)
        written = print_chart(&chart, plot->arguments, output.file, error);
    return output_close(&output, written, error);
}

static bool run_plot(const Arguments *arguments, Error *error)
{
    Plot plot = {.arguments = arguments,
                 .style = arguments_has(arguments, &option_points) ? CURVE_POINTS : CURVE_LINE};
    const bool done =
        check_output(arguments, error) && read_input(&plot, error) && write_chart(&plot, error);
    for (size_t i = 0; i < PLOT_MAX_SERIES; i++)
        curve_destroy(plot.curves[i]);
    arena_free(&plot.arena);
    table_view_close(&plot.view);
    trace_close(&plot.reader);
    return done;
}

static OptionList plot_options = {&option_x,     &option_points, &option_wrap,   &option_segment,
                                  &option_title, &option_glyphs, &option_column, NULL};

const Subcommand plot_subcommand = {.name = "plot",
                                    .operands = "FILE [COLUMN...]",
                                    .summary = "Chart a recording or a CSV file, as text or SVG",
                                    .options = {plot_options, file_options},
                                    .run = run_plot};
