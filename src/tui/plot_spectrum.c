/* The spectrum of the charted columns, over the recent rows in which nothing was changed. */
#include <stdlib.h>
#include <string.h>

#include "study/fourier.h"
#include "tui/plot_draft.h"

/* In seconds, and in periods of a peak: with fewer it cannot be told from a drift. */
static const double shortest_record = 0.9, fewest_periods = 2;
/* Of the highest line. */
static const double faintest = 0.02;

typedef struct {
    size_t first, count; /* of the rows */
    double *times, *values;
} Record;

/* Rows cannot show a frequency above half their rate. At that limit their differences hold 4/pi^2
 * of the velocity's mean square, and beyond it less. */
static bool is_aliased(const Plotter *plotter, const Record *record, size_t column)
{
    const size_t first = columns_of(plotter->model).state;
    const size_t count = plotter->model->description.coordinate_count;
    if (column < first || column >= first + 2 * count)
        return false;
    const size_t position = first + (column - first) % count;
    double seen = 0, actual = 0;
    for (size_t i = record->first + 1; i < plotter->rows.count; i++) {
        const double *row = samples_row(&plotter->rows, i);
        const double *before = samples_row(&plotter->rows, i - 1);
        const double slope = (row[position] - before[position]) / (row[0] - before[0]);
        seen += slope * slope;
        actual += row[position + count] * row[position + count];
    }
    return seen > 0 && seen < 4 / (NUMBER_PI * NUMBER_PI) * actual;
}

/* An angle that goes round is wrapped, so that its turns make a line. */
static void read_values(const PlotDraft *draft, Record *record, size_t column)
{
    const Plotter *plotter = draft->plotter;
    const double scale = quantity_of_column(plotter->model, column).scale;
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < record->count; i++) {
        const double *row = samples_row(&plotter->rows, record->first + i);
        record->times[i] = row[0];
        record->values[i] = shown_value(plotter->model, row, column);
        low = fmin(low, record->values[i]);
        high = fmax(high, record->values[i]);
    }
    const bool wraps =
        high - low > 2 * NUMBER_PI && quantity_of_column(plotter->model, column).is_angle;
    /* Rounding has a spectrum too, which means nothing. */
    const bool is_still = high - low <= 1e-12 * fmax(fabs(low), fabs(high));
    for (size_t i = 0; i < record->count; i++)
        record->values[i] =
            is_still ? 0 : scale * (wraps ? within_turn(record->values[i]) : record->values[i]);
}

/* In Hz, from a parabola through the highest line and its neighbours; 0 if there is none. */
static double peak_of(const AmplitudeSpectrum *spectrum)
{
    const double *lines = spectrum->amplitudes;
    const size_t k = amplitude_spectrum_tallest(spectrum, 0, spectrum->count);
    if (k == 0 || k + 1 == spectrum->count)
        return 0;
    const double shift =
        (lines[k + 1] - lines[k - 1]) / (2 * (2 * lines[k] - lines[k - 1] - lines[k + 1]));
    const double peak = ((double)k + shift) * spectrum->spacing;
    return peak >= fewest_periods * spectrum->resolution ? peak : 0;
}

/* An axis that ends at such a number seldom has to move. */
static double round_up_nicely(double value)
{
    const double power = pow(10, floor(log10(value)));
    return power * (value <= 1.5 * power ? 1.5 : ceil(value / power));
}

/* Each point is the highest of its stretch of lines, so no peak is lost. */
static void add_lines(PlotDraft *draft, const AmplitudeSpectrum *spectrum, double highest)
{
    const size_t end = (size_t)fmin(highest / spectrum->spacing + 1, (double)spectrum->count);
    const size_t stride = 1 + end / (POINTS_PER_SERIES / 2);
    size_t count = 0;
    for (size_t first = 0; first < end; first += stride) {
        const size_t k = amplitude_spectrum_tallest(spectrum, first,
                                                    first + stride < end ? first + stride : end);
        draft->unused[count++] = (Point){(double)k * spectrum->spacing, spectrum->amplitudes[k]};
    }
    draft_end_series(draft, NULL, count, CURVE_LINE);
}

static void label_peaks(PlotDraft *draft, const AmplitudeSpectrum *spectra, size_t count)
{
    for (size_t s = 0; s < count; s++) {
        const double peak = peak_of(&spectra[s]);
        /* A third digit needs a longer record. */
        const NumberText numeral = number_rounded(peak, peak < 4 * spectra[s].resolution ? 2 : 3);
        const size_t length = strlen(draft->legends[s]);
        if (peak > 0 && count == 1)
            text_format(&draft->title, "peak %s Hz, ", numeral.text);
        else if (peak > 0)
            snprintf(draft->legends[s] + length, LEGEND_SIZE - length, " %s Hz", numeral.text);
    }
    text_format(&draft->title, draft->title.length > 0 ? "%s spectrum" : "spectrum of %s",
                draft->chart.y.name);
}

static void add_spectra(PlotDraft *draft, const AmplitudeSpectrum *spectra, const size_t *columns,
                        size_t count)
{
    const double headroom = 1.25;
    double highest = 8 * spectra[0].resolution, tallest = 0;
    for (size_t s = 0; s < count; s++) {
        const double extent = (double)amplitude_spectrum_extent(&spectra[s], faintest);
        highest =
            fmax(highest, fmax(headroom * extent * spectra[s].spacing, 2 * peak_of(&spectra[s])));
    }
    highest = fmin(round_up_nicely(highest), spectra[0].spacing * (double)spectra[0].count);
    for (size_t s = 0; s < count; s++)
        add_lines(draft, &spectra[s], highest);
    draft->legend_extra = (int)strlen(" 0.123 Hz");
    draft_name_columns(draft, columns, count);
    for (const Point *point = draft->points[0]; point < draft->unused; point++)
        tallest = fmax(tallest, point->y);
    draft->chart.x = (Axis){.name = "f", .unit = "Hz", .high = highest};
    draft->chart.y.high = tallest > 0 ? round_up_nicely(tallest) : 1;
    draft->chart.sweep = 0;
    label_peaks(draft, spectra, count);
}

static bool take_spectrum(PlotDraft *draft, Record *record, size_t column,
                          AmplitudeSpectrum *spectrum, Error *error)
{
    if (is_aliased(draft->plotter, record, column))
        return error_set(error, ERROR_INPUT,
                         "%s moves too fast for the rows; take its spectrum with pendula run "
                         "--every and pendula plot --spectrum",
                         quantity_of_column(draft->plotter->model, column).name);
    read_values(draft, record, column);
    return amplitude_spectrum_compute(spectrum, record->times, record->values, record->count,
                                      error);
}

void draft_spectrum(PlotDraft *draft)
{
    const Plotter *plotter = draft->plotter;
    const Samples *rows = &plotter->rows;
    Record record = {
        .first = samples_from(rows, nextafter(changes_latest(&plotter->disturbances), INFINITY))};
    record.count = rows->count - record.first;
    if (record.count == 0 || plotter->time - samples_row(rows, record.first)[0] < shortest_record) {
        text_append(&draft->excuse, "waiting for a second of undisturbed motion");
        return;
    }
    size_t columns[MAX_KEPT_COLUMNS + 1];
    const size_t count = plotter_columns(plotter, columns);
    AmplitudeSpectrum spectra[MAX_KEPT_COLUMNS + 1] = {0};
    Error error;
    record.times = calloc(2 * record.count, sizeof *record.times);
    record.values = record.times ? record.times + record.count : NULL;
    bool is_sound = record.times || error_no_memory(&error);
    for (size_t s = 0; is_sound && s < count; s++)
        is_sound = take_spectrum(draft, &record, columns[s], &spectra[s], &error);
    if (is_sound)
        add_spectra(draft, spectra, columns, count);
    else
        text_append(&draft->excuse, error.message);
    for (size_t s = 0; s < count; s++)
        amplitude_spectrum_free(&spectra[s]);
    free(record.times);
}
