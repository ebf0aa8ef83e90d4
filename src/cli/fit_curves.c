#include "cli/fit_curves.h"

#include <math.h>
#include <string.h>

#include "cli/picture.h"

typedef enum { CURVE_OF_DATA, CURVE_OF_FIT, CURVE_OF_RESIDUAL, CURVE_OF_WILD } CurveKind;
enum { DRAWN_KINDS = CURVE_OF_WILD, WRITTEN_KINDS = CURVE_OF_WILD + 1 };
enum { MAX_CHARTED = 3, MAX_CHART_COLUMNS = 100, DATA_ROWS = 14, RESIDUAL_ROWS = 7 };

/* One measured column of one file. */
typedef struct {
    const Measurements *file;
    const FittedColumn *column;
    const double *measured;
} Subject;

static Subject subject_of(const Fit *fit, const FitRequest *request, size_t file, size_t c)
{
    const FittedColumn *column = &fit->files[file].columns[c];
    return (Subject){&request->files[file], column,
                     measurements_find(&request->files[file], column->column)->values};
}

static double value_at(const Subject *subject, CurveKind kind, size_t row)
{
    const double measured = subject->measured[row], fitted = subject->column->fitted[row];
    if (kind == CURVE_OF_WILD)
        return isnan(measured) ? NAN : (double)subject->column->wild[row];
    return kind == CURVE_OF_DATA ? measured : kind == CURVE_OF_FIT ? fitted : measured - fitted;
}

/* Wild rows would set the scale of a chart, so it shows only those that were used. */
static Series make_series(const Subject *subject, CurveKind kind, const char *name, Arena *arena)
{
    const CurveStyle style = kind == CURVE_OF_FIT ? CURVE_LINE : CURVE_POINTS;
    Series series = {.name = name, .style = style};
    Curve *curve = curve_create(style, CURVE_DEFAULT_LIMIT);
    if (!curve) {
        arena->failed = true;
        return series;
    }
    for (size_t row = 0; row < subject->file->row_count; row++)
        if (!isnan(subject->measured[row]) && !subject->column->wild[row])
            curve_add(curve, subject->file->times[row], value_at(subject, kind, row));
    const Point *points = curve_points(curve, &series.count);
    series.points = arena_duplicate(arena, points, series.count, sizeof *points);
    curve_destroy(curve);
    return series;
}

static bool print_subject(const Subject *subject, const FitRequest *request, FILE *file,
                          Error *error)
{
    static const char *const names[DRAWN_KINDS] = {"data", "fit", NULL};
    const Label label = column_label(request->setup->model, subject->column->column);
    Arena arena = {0};
    Series series[DRAWN_KINDS];
    for (CurveKind kind = 0; kind < CURVE_OF_WILD; kind++)
        series[kind] = make_series(subject, kind, names[kind], &arena);
    const Axis time = {.name = "t", .unit = "s"};
    const Chart both = {.title = request->file_count > 1 ? text_string(&subject->file->name) : NULL,
                        .x = time,
                        .y = {.name = label.name, .unit = label.unit},
                        .series = series,
                        .series_count = CURVE_OF_RESIDUAL};
    const Chart residual = {.x = time,
                            .y = {.name = "residual", .unit = label.unit},
                            .series = &series[CURVE_OF_RESIDUAL],
                            .series_count = 1};
    Picture upper = picture_for(file);
    upper.columns = upper.columns < MAX_CHART_COLUMNS ? upper.columns : MAX_CHART_COLUMNS;
    Picture lower = upper;
    upper.rows = DATA_ROWS;
    lower.rows = RESIDUAL_ROWS;
    const bool done = arena.failed ? error_no_memory(error)
                                   : picture_print_chart(upper, &both, file, error) &&
                                         picture_print_chart(lower, &residual, file, error);
    fputc('\n', file);
    arena_free(&arena);
    return done;
}

bool fit_curves_print(const Fit *fit, const FitRequest *request, FILE *file, Error *error)
{
    size_t charted = 0;
    for (size_t k = 0; k < request->file_count; k++)
        for (size_t c = 0; c < fit->files[k].column_count && charted < MAX_CHARTED;
             c++, charted++) {
            const Subject subject = subject_of(fit, request, k, c);
            if (!print_subject(&subject, request, file, error))
                return false;
        }
    return true;
}

static const char *series_name(const FitRequest *request, const Subject *subject, CurveKind kind,
                               Arena *arena)
{
    static const char *const endings[DRAWN_KINDS] = {"", " fit", " residual"};
    const char *name = column_label(request->setup->model, subject->column->column).name;
    if (request->file_count > 1)
        return arena_format(arena, "%s%s %td", name, endings[kind],
                            subject->file - request->files + 1);
    return arena_format(arena, "%s%s", name, endings[kind]);
}

bool fit_curves_write_picture(const Fit *fit, const FitRequest *request, SheetFormat format,
                              FILE *file, Error *error)
{
    const Model *model = request->setup->model;
    Arena arena = {0};
    Series *series =
        ARENA_NEW(&arena, Series, (DRAWN_KINDS * request->file_count * columns_of(model).count));
    Chart chart = {.title = model->description.title,
                   .x = {.name = "t", .unit = "s"},
                   .y = {.unit = column_label(model, fit->files->columns->column).unit},
                   .series = series};
    for (size_t k = 0; series && k < request->file_count; k++)
        for (size_t c = 0; c < fit->files[k].column_count; c++) {
            const Subject subject = subject_of(fit, request, k, c);
            if (strcmp(chart.y.unit, column_label(model, subject.column->column).unit) != 0)
                chart.y.unit = "";
            for (CurveKind kind = 0; kind < CURVE_OF_WILD; kind++)
                series[chart.series_count++] = make_series(
                    &subject, kind, series_name(request, &subject, kind, &arena), &arena);
        }
    const bool done =
        arena.failed ? error_no_memory(error) : chart_write(&chart, format, file, error);
    arena_free(&arena);
    return done;
}

static const FittedColumn *find_column(const FittedFile *file, size_t column)
{
    for (size_t c = 0; c < file->column_count; c++)
        if (file->columns[c].column == column)
            return &file->columns[c];
    return NULL;
}

/* Lists the model's columns that any file has, and puts their names. */
static size_t put_header(const Fit *fit, const FitRequest *request, size_t *columns, Text *row)
{
    static const char *const endings[WRITTEN_KINDS] = {"", "_fit", "_residual", "_wild"};
    const Model *model = request->setup->model;
    size_t count = 0;
    Text name = {0};
    csv_put_text(row, "t");
    for (size_t column = 0; column < columns_of(model).count; column++) {
        bool measured = false;
        for (size_t k = 0; k < request->file_count; k++)
            measured |= find_column(&fit->files[k], column) != NULL;
        for (size_t kind = 0; measured && kind < WRITTEN_KINDS; kind++) {
            text_clear(&name);
            text_format(&name, "%s%s", column_label(model, column).name, endings[kind]);
            csv_put_text(row, text_string(&name));
        }
        if (measured)
            columns[count++] = column;
    }
    if (request->file_count > 1)
        csv_put_text(row, "file");
    row->failed |= name.failed;
    text_free(&name);
    return count;
}

static void put_cells(const FittedFile *fitted, const Measurements *file, size_t column, size_t row,
                      Text *out)
{
    const FittedColumn *found = find_column(fitted, column);
    const Subject subject = {file, found, found ? measurements_find(file, column)->values : NULL};
    for (CurveKind kind = 0; kind <= CURVE_OF_WILD; kind++)
        csv_put_numbers(out, &(double){found ? value_at(&subject, kind, row) : NAN}, 1);
}

bool fit_curves_write_csv(const Fit *fit, const FitRequest *request, OutputFile *output,
                          Error *error)
{
    Arena arena = {0};
    size_t *columns = ARENA_NEW(&arena, size_t, columns_of(request->setup->model).count);
    if (!columns)
        return error_no_memory(error);
    const size_t count = put_header(fit, request, columns, &output->row);
    bool done = output_end_row(output, error);
    for (size_t k = 0; k < request->file_count; k++) {
        const Measurements *file = &request->files[k];
        for (size_t row = 0; done && row < file->row_count; row++) {
            csv_put_numbers(&output->row, &file->times[row], 1);
            for (size_t i = 0; i < count; i++)
                put_cells(&fit->files[k], file, columns[i], row, &output->row);
            if (request->file_count > 1)
                csv_put_numbers(&output->row, &(double){(double)k + 1}, 1);
            done = output_end_row(output, error);
        }
    }
    arena_free(&arena);
    return done;
}
