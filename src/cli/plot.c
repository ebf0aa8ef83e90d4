/* pendula plot: chart columns of a trace or of any CSV, in the terminal or as a picture. */
#include <inttypes.h>
#include <string.h>

#include "cli/data_options.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/picture.h"
#include "cli/plot_runs.h"
#include "cli/plot_spectrum.h"
#include "cli/segment_option.h"
#include "cli/subcommand.h"
#include "sim/column_sources.h"
#include "table/labels.h"

static const Option option_x = {"--x", "COLUMN", "the column along the x axis (t, or the first)",
                                OPTION_PLAIN, GROUP_CHART};
static const Option option_wrap = {"--wrap", "A,B", "wrap these angles to (-pi, pi]",
                                   OPTION_REPEATS, GROUP_CHART};
static const Option option_points = {"--points", NULL, "draw points instead of lines", OPTION_PLAIN,
                                     GROUP_CHART};
static const Option option_title = {"--title", "TEXT", "the chart's title", OPTION_PLAIN,
                                    GROUP_CHART};
static const Option option_by = {"--by", "COLUMN", "draw a curve for each of its values",
                                 OPTION_PLAIN, GROUP_CHART};
static const Option option_log = {"--log", NULL, "make the y axis logarithmic", OPTION_PLAIN,
                                  GROUP_CHART};
static const Option option_log_x = {"--log-x", NULL, "make the x axis logarithmic", OPTION_PLAIN,
                                    GROUP_CHART};
static const Option option_equal = {"--equal", NULL, "give both axes one scale, as for an orbit",
                                    OPTION_PLAIN, GROUP_CHART};
static const Option option_spectrum = {
    "--spectrum", NULL, "chart amplitudes against frequency in Hz", OPTION_PLAIN, GROUP_CHART};
static const Option option_table = {"--csv", NULL, "print the spectrum as CSV", OPTION_PLAIN,
                                    GROUP_OUTPUT};

typedef struct {
    const Arguments *arguments;
    TraceReader reader; /* of a plain table, only `csv` is used */
    TableView view;
    size_t last_segment;
    PlotColumns columns;
    uint64_t row_count;
    PlotRuns runs;
    uint64_t run; /* no line joins rows of different runs */
    bool is_spectrum;
    double seconds; /* in the unit of a spectrum's time */
    double from;    /* in the unit of the time column */
    size_t time;    /* that column, or PLOT_NO_COLUMN without --from */
    CurveFamily family;
    /* The rows of a two-way sweep would zigzag against its first axis. While the table may be one,
     * they are also gathered by the second column. */
    bool may_be_grid;
    CurveFamily grid;
} Plot;

static const char *name_of(const Plot *plot, size_t column)
{
    return column == PLOT_ROW_NUMBER ? "row" : plot->view.names[column];
}

static const char *unit_of(Plot *plot, const Setup *setup, size_t column)
{
    if (!setup || column >= columns_of(setup->model).count ||
        table_view_is_derived(&plot->view, column))
        return "";
    const char *unit =
        arena_copy_string(&plot->family.arena, column_label(setup->model, column).unit);
    return unit ? unit : "";
}

/* A trace's model knows the units. A chart does without them if that cannot be loaded. */
static bool find_units(Plot *plot, Error *error)
{
    CurveFamily *family = &plot->family;
    ModelCache models = {0};
    Setup *setup = reconstruct_setup(&plot->reader, &models, error);
    const bool is_sound = setup || !error_is_no_memory(error);
    family->x.unit = unit_of(plot, setup, plot->columns.x.index);
    family->by.unit = unit_of(plot, setup, plot->columns.by);
    for (size_t i = 0; i < plot->columns.count; i++) {
        const char *unit = unit_of(plot, setup, plot->columns.y[i].index);
        family->y.unit = i == 0 || !strcmp(family->y.unit, unit) ? unit : "";
    }
    setup_destroy(setup);
    model_cache_free(&models);
    return is_sound;
}

static void note_skipped(const Error *why)
{
    output_message("pendula: %s; the column is left out", why->message);
}

static LabelUnit labelled_unit(const Plot *plot, size_t column)
{
    return table_view_is_derived(&plot->view, column) ? (LabelUnit){""}
                                                      : label_unit(plot->view.labels[column]);
}

static bool read_from(Plot *plot, Error *error)
{
    plot->time = PLOT_NO_COLUMN;
    if (!arguments_has(plot->arguments, &option_from))
        return true;
    plot->time = plot_columns_time(&plot->view);
    const LabelUnit unit =
        plot->time == PLOT_NO_COLUMN ? (LabelUnit){""} : labelled_unit(plot, plot->time);
    const double seconds = *unit.text ? unit_factor(unit.text, "s") : 1;
    if (plot->time == PLOT_NO_COLUMN || seconds == 0)
        return error_set(error, ERROR_INPUT,
                         "--from needs a column t in seconds; make one, as in --column 't=$1*60'");
    if (!arguments_number(plot->arguments, &option_from, NOT_NEGATIVE, &plot->from, error))
        return false;
    plot->from /= seconds;
    return true;
}

static bool start_spectrum(Plot *plot, Error *error)
{
    CurveFamily *family = &plot->family;
    const size_t time = plot->columns.x.index;
    const LabelUnit unit = labelled_unit(plot, time);
    plot->seconds = *unit.text ? unit_factor(unit.text, "s") : 1;
    if (plot->seconds == 0)
        return error_set(
            error, ERROR_INPUT,
            "a spectrum needs seconds, and %s is in %s; convert it, as in --x '$%zu*60'",
            family->x.name, unit.text, time + 1);
    family->x.name = "frequency";
    family->x.unit = "Hz";
    family->y.name = family->y.name
                         ? arena_format(&family->arena, "amplitude of %s", family->y.name)
                         : "amplitude";
    return true;
}

static void start_grid(Plot *plot)
{
    const CurveFamily *family = &plot->family;
    plot->may_be_grid = plot->time == PLOT_NO_COLUMN && !family->by.name && !plot->is_spectrum &&
                        family->style == CURVE_LINE && plot->columns.x.index == 0 &&
                        plot_columns_time(&plot->view) > 1 && plot->view.labelled_count > 2 &&
                        !plot_columns_read(&plot->columns, &plot->view, 1);
    if (!plot->may_be_grid)
        return;
    plot->grid = *family;
    plot->grid.arena = (Arena){0};
    plot->grid.by.name = name_of(plot, 1);
}

static bool choose_columns(Plot *plot, Error *error)
{
    PlotColumns *columns = &plot->columns;
    CurveFamily *family = &plot->family;
    const Arguments *arguments = plot->arguments;
    const PlotRequest request = {.x = arguments_value(arguments, &option_x),
                                 .by = arguments_value(arguments, &option_by),
                                 .names = arguments->words + 1,
                                 .count = arguments->word_count - 1,
                                 .needs_time = plot->is_spectrum,
                                 .on_skip = note_skipped};
    if (!plot_columns_choose(columns, &plot->view, &request, error) || !read_from(plot, error))
        return false;
    const char *list;
    for (size_t i = 0; (list = arguments_nth(arguments, &option_wrap, i)); i++)
        if (!plot_columns_wrap(columns, &plot->view, list, error))
            return false;
    plot_runs_start(&plot->runs, columns, &plot->view);
    for (size_t i = 0; i < columns->count; i++)
        family->names[i] = name_of(plot, columns->y[i].index);
    family->x.name = name_of(plot, columns->x.index);
    family->y.name = columns->count == 1 ? family->names[0] : NULL;
    family->by.name = request.by ? name_of(plot, columns->by) : NULL;
    if ((plot->reader.csv.layout.is_trace && !find_units(plot, error)) ||
        (plot->is_spectrum && !start_spectrum(plot, error)))
        return false;
    start_grid(plot);
    return !family->arena.failed || error_no_memory(error);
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

/* In a grid, the first x meets every key, and each later x meets them again, once each. */
static bool add_to_grid(Plot *plot, const double *values, Error *error)
{
    CurveFamily *grid = &plot->grid;
    const uint64_t row = plot->row_count - 1;
    const double key = plot->view.row[1];
    if (isnan(key) || grid->count == PLOT_MAX_MEMBERS) {
        plot->may_be_grid = false;
        return true;
    }
    FamilyMember *member = family_member(grid, key, error);
    if (!member)
        return false;
    const bool repeats_x = row > 0 && values[0] == plot->family.members[0]->previous[0];
    plot->may_be_grid =
        member->row_count == row / grid->count && repeats_x == (row % grid->count > 0);
    family_add_row(grid, member, values, plot->run);
    return true;
}

static CurveFamily *charted_family(Plot *plot)
{
    const size_t keys = plot->grid.count;
    return plot->may_be_grid && keys > 1 && plot->row_count >= 2 * keys ? &plot->grid
                                                                        : &plot->family;
}

static bool add_row(Plot *plot, Error *error)
{
    const PlotColumns *columns = &plot->columns;
    double values[1 + PLOT_MAX_SERIES], key = 0;
    const bool is_first = plot->row_count++ == 0;
    if (is_first && !data_options_view(plot->arguments, &plot->reader.csv, &plot->view, error))
        return false;
    if (!table_view_take_row(&plot->view, error) || (is_first && !choose_columns(plot, error)) ||
        !read_value(plot, columns->x, values, error) ||
        (plot->family.by.name &&
         !read_value(plot, (PlotColumn){.index = columns->by}, &key, error)))
        return false;
    for (size_t i = 0; i < columns->count; i++)
        if (!read_value(plot, columns->y[i], &values[1 + i], error))
            return false;
    plot->run += plot_runs_take(&plot->runs, plot->view.row, values, 1 + columns->count);
    if (isnan(key) || (plot->time != PLOT_NO_COLUMN && plot->view.row[plot->time] < plot->from))
        return true;
    FamilyMember *member = family_member(&plot->family, key, error);
    if (!member)
        return false;
    if (plot->is_spectrum) {
        values[0] *= plot->seconds;
        return plot_spectrum_add_row(&plot->family, member, values, error);
    }
    if (plot->may_be_grid && !add_to_grid(plot, values, error))
        return false;
    family_add_row(&plot->family, member, values, plot->run);
    return true;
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
            plot->run++;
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
            plot->run++;
        }
        if (item == CSV_FAILED || (item == CSV_ROW && !add_row(plot, error)))
            return false;
    }
    data_options_note_table(csv);
    return true;
}

static bool refuse_empty(const Plot *plot, Error *error)
{
    return error_set(error, ERROR_INPUT, "%s has no %snumbers to chart%s",
                     csv_name(&plot->reader.csv), plot->family.hidden ? "positive " : "",
                     arguments_has(plot->arguments, &option_from) ? " after --from" : "");
}

static bool read_input(Plot *plot, Error *error)
{
    if (!trace_open_table(&plot->reader, plot->arguments->words[0], error))
        return false;
    return (trace_is_recording(&plot->reader.csv) ? read_trace(plot, error)
                                                  : read_table(plot, error)) &&
           (plot->family.count > 0 || refuse_empty(plot, error));
}

static bool check_options(const Plot *plot, Error *error)
{
    const Arguments *arguments = plot->arguments;
    const char *path = arguments_value(arguments, &option_file);
    const char *glyphs = arguments_value(arguments, &option_glyphs);
    const bool is_table = arguments_has(arguments, &option_table);
    const bool is_picture = picture_format(path, &(SheetFormat){SHEET_SVG});
    if (is_table && !plot->is_spectrum)
        return error_set(error, ERROR_INPUT, "--csv prints a spectrum, so it needs --spectrum");
    if (is_table && is_picture)
        return error_set(error, ERROR_INPUT, "--csv does not go with a picture");
    if (arguments_has(arguments, &option_equal) &&
        (plot->is_spectrum || plot->family.x.logarithmic != plot->family.y.logarithmic))
        return error_set(error, ERROR_INPUT,
                         "--equal needs two axes of a kind, so it cannot go with %s",
                         plot->is_spectrum ? "--spectrum" : "just one of --log and --log-x");
    if (path && !is_table && !is_picture && strcmp(path, "-") != 0 &&
        !picture_has_extension(path, ".txt"))
        return error_set(error, ERROR_INPUT,
                         "-o takes a name that ends in .svg, .png or .txt, not %s", path);
    return picture_check(path, error) &&
           (!glyphs || glyphs_find(glyphs, &(Glyphs){GLYPHS_BRAILLE}, error));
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
    CurveFamily *family = charted_family(plot);
    Chart chart = {.title = arguments_value(plot->arguments, &option_title),
                   .equal = arguments_has(plot->arguments, &option_equal)};
    if (plot->is_spectrum && !plot_spectrum_draw(family, error))
        return false;
    if (family->shown == 0)
        return refuse_empty(plot, error);
    if (family->hidden > 0 && !plot->is_spectrum)
        output_message("pendula: note: a logarithmic axis leaves out %" PRIu64 " of %" PRIu64
                       " points, which are not positive",
                       family->hidden, family->hidden + family->shown);
    OutputFile output = {0};
    SheetFormat format;
    bool written =
        family_chart(family, &chart, error) && output_open(&output, plot->arguments, error);
    if (written && picture_format(output.name, &format))
        written = chart_write(&chart, format, output.file, error);
    else if (written)
        written = print_chart(&chart, plot->arguments, output.file, error);
    return output_close(&output, written, error);
}

static bool write_table(const Plot *plot, Error *error)
{
    OutputFile output = {0};
    const bool written = output_open(&output, plot->arguments, error) &&
                         plot_spectrum_write_csv(&plot->family, &output, error);
    return output_close(&output, written, error);
}

static bool run_plot(const Arguments *arguments, Error *error)
{
    Plot plot = {.arguments = arguments, .is_spectrum = arguments_has(arguments, &option_spectrum)};
    plot.family.columns = &plot.columns;
    plot.family.style = arguments_has(arguments, &option_points) ? CURVE_POINTS : CURVE_LINE;
    plot.family.x.logarithmic = arguments_has(arguments, &option_log_x);
    plot.family.y.logarithmic = arguments_has(arguments, &option_log);
    const bool done = check_options(&plot, error) && read_input(&plot, error) &&
                      (arguments_has(arguments, &option_table) ? write_table(&plot, error)
                                                               : write_chart(&plot, error));
    family_free(&plot.family);
    family_free(&plot.grid);
    table_view_close(&plot.view);
    trace_close(&plot.reader);
    return done;
}

static OptionList plot_options = {
    &option_x,     &option_by,     &option_points,   &option_wrap,  &option_log,
    &option_log_x, &option_equal,  &option_spectrum, &option_table, &option_segment,
    &option_title, &option_glyphs, &option_column,   &option_from,  NULL};

const Subcommand plot_subcommand = {
    .name = "plot",
    .operands = "FILE [COLUMN...]",
    .summary = "Chart columns or spectra in the terminal, or as SVG or PNG",
    .group = COMMANDS_DRAW,
    .page = "pendula-plot(7)",
    .options = {plot_options, file_options},
    .run = run_plot};
