#include "sim/measurements.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "base/quantile.h"
#include "sim/column_sources.h"

typedef struct {
    Measurements *measurements;
    const Model *model;
    Csv csv;
    ColumnSources sources;
    size_t capacity; /* of the times, and of each series */
    size_t rows_read, untimed_rows, overwritten_rows;
    double origin; /* the first time, as the file has it */
} Loading;

static bool hold_input(const Loading *loading, const char *name, Error *error)
{
    Measurements *measurements = loading->measurements;
    size_t column = 0;
    if (!column_find(loading->model, name, &column, error))
        return error_prefix(error, "--hold: ");
    const MeasuredSeries *series = measurements_find(measurements, column);
    if (!series || series->role == MEASURED_RESPONSE)
        return error_set(error, ERROR_INPUT, "--hold takes an input that %s gives, and %s is none",
                         csv_name(&loading->csv), name);
    measurements->series[series - measurements->series].role = MEASURED_HELD_INPUT;
    return true;
}

static bool start_series(Loading *loading, const MeasurementOptions *options, Error *error)
{
    Measurements *measurements = loading->measurements;
    const size_t first_input = columns_of(loading->model).inputs;
    measurements->series = calloc(loading->sources.count, sizeof *measurements->series);
    if (!measurements->series)
        return error_no_memory(error);
    for (size_t i = 1; i < loading->sources.count; i++) {
        const size_t column = loading->sources.sources[i].column;
        const bool is_input =
            column >= first_input && column - first_input < loading->model->description.input_count;
        measurements->series[measurements->series_count++] =
            (MeasuredSeries){column, .role = is_input ? MEASURED_LINEAR_INPUT : MEASURED_RESPONSE};
    }
    for (size_t i = 0; i < options->held_count; i++)
        if (!hold_input(loading, options->held[i], error))
            return false;
    return true;
}

static bool append_empty_row(Loading *loading, double time, Error *error)
{
    Measurements *measurements = loading->measurements;
    const size_t row = measurements->row_count;
    for (size_t i = 0; i < measurements->series_count; i++) {
        size_t capacity = loading->capacity;
        if (!ARRAY_RESERVE(measurements->series[i].values, capacity, row + 1))
            return error_no_memory(error);
        measurements->series[i].values[row] = NAN;
    }
    if (!ARRAY_RESERVE(measurements->times, loading->capacity, row + 1))
        return error_no_memory(error);
    measurements->times[measurements->row_count++] = time;
    return true;
}

/* 2.3 - 2 is 0.2999999999999998, where the file meant 0.3. So a decimal is preferred that lies
 * within the rounding of the two times. */
static double time_since(double origin, double stamp)
{
    const double time = stamp - origin, rounding = DBL_EPSILON * fmax(fabs(origin), fabs(stamp));
    if (origin == 0)
        return time;
    const double scale = pow(10, floor(-log10(4 * rounding)));
    const double decimal = round(time * scale) / scale;
    return fabs(decimal - time) <= rounding ? decimal : time;
}

/* Rows that share a time are one row, since a log may give each sensor a line of its own. */
static bool add_row(Loading *loading, Error *error)
{
    Measurements *measurements = loading->measurements;
    const Csv *csv = &loading->csv;
    const size_t number = loading->rows_read++;
    double stamp;
    if (!column_source_read(&loading->sources.sources[0], csv, number, &stamp, error))
        return false;
    if (isnan(stamp)) {
        loading->untimed_rows++;
        return true;
    }
    if (measurements->row_count == 0)
        loading->origin = stamp;
    const double time = time_since(loading->origin, stamp);
    const double last =
        measurements->row_count ? measurements->times[measurements->row_count - 1] : -INFINITY;
    if (time < last)
        return lines_refuse(&csv->lines, error,
                            "time runs backwards, from %s to %s; sort the rows, or save each run "
                            "in a file of its own",
                            number_rounded(last + loading->origin, DBL_DIG).text,
                            number_rounded(stamp, DBL_DIG).text);
    if (!isfinite(time))
        return lines_refuse(&csv->lines, error, "this time is too far from the first");
    if (time > last && !append_empty_row(loading, time, error))
        return false;
    bool overwrites = false;
    for (size_t i = 0; i < measurements->series_count; i++) {
        double value, *kept = &measurements->series[i].values[measurements->row_count - 1];
        if (!column_source_read(&loading->sources.sources[i + 1], csv, number, &value, error))
            return false;
        if (isnan(value))
            continue;
        overwrites |= !isnan(*kept) && *kept != value;
        *kept = value;
    }
    loading->overwritten_rows += overwrites;
    return true;
}

static bool read_rows(Loading *loading, Error *error)
{
    Csv *csv = &loading->csv;
    Text *notes = &loading->measurements->notes;
    for (CsvItem item; (item = csv_read_row(csv, error)) != CSV_END;)
        if (item == CSV_FAILED || !add_row(loading, error))
            return false;
    csv_add_notes(csv, notes);
    if (loading->untimed_rows > 0)
        text_format(notes, "%s: rows with no time are left out (%zu)\n", csv_name(csv),
                    loading->untimed_rows);
    if (loading->overwritten_rows > 0)
        text_format(notes,
                    "%s: rows that repeat a time replace the row before (%zu); if the clock is "
                    "coarse, count rows instead, as in --column 't=$0/100'\n",
                    csv_name(csv), loading->overwritten_rows);
    return loading->measurements->row_count > 0 ||
           error_set(error, ERROR_INPUT, "%s has no rows of numbers", csv_name(csv));
}

/* Before its first number and after its last, an input keeps that value. */
static void fill_gaps(const MeasuredSeries *series, const double *times, size_t count)
{
    double *values = series->values;
    for (size_t gap = 0, next = 0; gap < count; gap = ++next) {
        while (next < count && isnan(values[next]))
            next++;
        if (gap == 0 && next == count)
            return;
        const size_t known = gap > 0 ? gap - 1 : next;
        const bool slopes = series->role == MEASURED_LINEAR_INPUT && gap > 0 && next < count;
        const double slope =
            slopes ? (values[next] - values[known]) / (times[next] - times[known]) : 0;
        for (size_t row = gap; row < next; row++)
            values[row] = values[known] + slope * (times[row] - times[known]);
    }
}

static bool keep_part(const Loading *loading, const MeasurementOptions *options, Error *error)
{
    Measurements *measurements = loading->measurements;
    double *times = measurements->times;
    const double duration = times[measurements->row_count - 1];
    /* Taking away the origin rounds, which must not lose the row at either end. */
    const double rounding = 2 * DBL_EPSILON * (fabs(loading->origin) + duration);
    size_t first = 0, end = measurements->row_count;
    while (first < end && times[first] < options->from - rounding)
        first++;
    while (first < end && times[end - 1] > options->end + rounding)
        end--;
    if (first == end)
        return error_set(error, ERROR_INPUT,
                         "--from and --time leave no rows of %s, which lasts from 0 to %s s",
                         csv_name(&loading->csv), number_rounded(duration, 9).text);
    for (size_t i = 0; i < measurements->series_count; i++) {
        const MeasuredSeries *series = &measurements->series[i];
        if (series->role != MEASURED_RESPONSE)
            fill_gaps(series, times, measurements->row_count);
        memmove(series->values, series->values + first, (end - first) * sizeof(double));
    }
    memmove(times, times + first, (end - first) * sizeof *times);
    measurements->row_count = end - first;
    return true;
}

static bool drop_empty_series(const Loading *loading, Error *error)
{
    Measurements *measurements = loading->measurements;
    size_t kept = 0;
    for (size_t i = 0; i < measurements->series_count; i++) {
        const MeasuredSeries series = measurements->series[i];
        size_t row = 0;
        while (row < measurements->row_count && isnan(series.values[row]))
            row++;
        if (row < measurements->row_count) {
            measurements->series[kept++] = series;
            continue;
        }
        text_format(&measurements->notes, "%s has no numbers for %s, which is left out\n",
                    csv_name(&loading->csv), column_label(loading->model, series.column).name);
        free(series.values);
    }
    measurements->series_count = kept;
    return kept > 0 || error_set(error, ERROR_INPUT, "%s has times, but no measurements at them",
                                 csv_name(&loading->csv));
}

/* An angle that spans more than a turn, even without its wildest rows, is unwrapped already. */
static bool find_wrapped_angles(const Loading *loading, Error *error)
{
    const Measurements *measurements = loading->measurements;
    double *numbers = malloc(measurements->row_count * sizeof *numbers);
    if (!numbers)
        return error_no_memory(error);
    for (size_t i = 0; i < measurements->series_count; i++) {
        MeasuredSeries *series = &measurements->series[i];
        if (!column_is_angle(loading->model, series->column))
            continue;
        size_t count = 0;
        for (size_t row = 0; row < measurements->row_count; row++)
            if (!isnan(series->values[row]))
                numbers[count++] = series->values[row];
        series->wraps =
            quantile(numbers, count, 0.95) - quantile(numbers, count, 0.05) <= 2 * NUMBER_PI;
    }
    free(numbers);
    return true;
}

bool measurements_read(Measurements *measurements, const Model *model, const char *path,
                       const MeasurementOptions *options, Error *error)
{
    *measurements = (Measurements){0};
    Loading loading = {.measurements = measurements, .model = model};
    const bool succeeded =
        csv_open(&loading.csv, path, error) &&
        column_sources_match(&loading.sources, model, &loading.csv, options->formulas,
                             options->formula_count, &measurements->notes, error) &&
        start_series(&loading, options, error) && read_rows(&loading, error) &&
        keep_part(&loading, options, error) && drop_empty_series(&loading, error) &&
        find_wrapped_angles(&loading, error);
    text_append(&measurements->name, csv_name(&loading.csv));
    column_sources_free(&loading.sources);
    csv_close(&loading.csv);
    if (succeeded && (measurements->name.failed || measurements->notes.failed))
        return error_no_memory(error);
    return succeeded;
}

void measurements_free(Measurements *measurements)
{
    for (size_t i = 0; i < measurements->series_count; i++)
        free(measurements->series[i].values);
    free(measurements->series);
    free(measurements->times);
    text_free(&measurements->name);
    text_free(&measurements->notes);
    *measurements = (Measurements){0};
}

const MeasuredSeries *measurements_find(const Measurements *measurements, size_t column)
{
    for (size_t i = 0; i < measurements->series_count; i++)
        if (measurements->series[i].column == column)
            return &measurements->series[i];
    return NULL;
}

size_t measurements_response_count(const Measurements *measurements)
{
    size_t count = 0;
    for (size_t i = 0; i < measurements->series_count; i++)
        count += measurements->series[i].role == MEASURED_RESPONSE;
    return count;
}

size_t measurements_row_from(const Measurements *measurements, double time)
{
    const double *times = measurements->times;
    if (time <= times[0])
        return 0;
    if (time > times[measurements->row_count - 1])
        return measurements->row_count;
    const size_t row = array_find_interval(times, measurements->row_count, time);
    return row + (times[row] < time);
}

double measured_difference(const Model *model, size_t column, double value, double measured)
{
    return column_is_angle(model, column) ? remainder(value - measured, 2 * NUMBER_PI)
                                          : value - measured;
}

double measurements_value_at(const Measurements *measurements, const MeasuredSeries *series,
                             double time)
{
    const double *times = measurements->times, *values = series->values;
    size_t after = measurements_row_from(measurements, time), before = after;
    while (after < measurements->row_count && isnan(values[after]))
        after++;
    if (after < measurements->row_count && times[after] == time)
        return values[after];
    while (before > 0 && isnan(values[before - 1]))
        before--;
    if (before-- == 0 || after == measurements->row_count)
        return NAN;
    const double share = (time - times[before]) / (times[after] - times[before]);
    const double change = values[after] - values[before];
    return values[before] + share * (series->wraps ? remainder(change, 2 * NUMBER_PI) : change);
}
