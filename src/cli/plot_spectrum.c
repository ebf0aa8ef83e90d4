#include "cli/plot_spectrum.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "study/fourier.h"

/* A chart reaches this far beyond the last line that has these shares of the tallest. */
static const double REACH = 1.5, VISIBLE = 0.01, VISIBLE_ON_LOG = 1e-5;

bool plot_spectrum_add_row(const CurveFamily *family, FamilyMember *member, const double *values,
                           Error *error)
{
    const size_t width = 1 + family->columns->count;
    if (isnan(values[0]))
        return true;
    if (!ARRAY_RESERVE(member->samples, member->capacity, (member->sample_count + 1) * width))
        return error_no_memory(error);
    memcpy(member->samples + member->sample_count++ * width, values, width * sizeof *values);
    return true;
}

static bool find_spectrum(const CurveFamily *family, const FamilyMember *member, size_t column,
                          AmplitudeSpectrum *spectrum, Error *error)
{
    const size_t width = 1 + family->columns->count, count = member->sample_count;
    double *times = calloc(2 * count + 1, sizeof *times);
    if (!times)
        return error_no_memory(error);
    double *values = times + count;
    bool starts_again = false;
    for (size_t i = 0; i < count; i++) {
        times[i] = member->samples[i * width];
        values[i] = member->samples[i * width + 1 + column];
        starts_again |= i > 0 && times[i] < times[i - 1];
    }
    const bool found = amplitude_spectrum_compute(spectrum, times, values, count, error);
    free(times);
    if (found)
        return true;
    if (starts_again)
        return error_set(error, ERROR_INPUT, "%s; tell runs apart with --by or --segment",
                         error->message);
    if (family->by.name)
        error_format_prefix(error, "at %s = %s: ", family->by.name, number_text(member->key).text);
    return error_prefix(error, "%s: ", family->names[column]);
}

/* The window's side lobes have a zero in each width of the resolution, which a logarithmic axis
 * would show as a comb. So it gets the tallest line of each such width. */
static void add_curve(CurveFamily *family, FamilyMember *member, size_t column,
                      const AmplitudeSpectrum *spectrum, double reach)
{
    const double *amplitudes = spectrum->amplitudes;
    const size_t width =
        family->y.logarithmic ? (size_t)ceil(spectrum->resolution / spectrum->spacing) : 1;
    const size_t end = (size_t)fmin((double)spectrum->count, reach / spectrum->spacing + 1);
    for (size_t first = family->x.logarithmic || family->y.logarithmic; first < end;
         first += width) {
        const size_t tallest = amplitude_spectrum_tallest(spectrum, first, first + width);
        family_add_point(family, member, column,
                         (Point){(double)tallest * spectrum->spacing, amplitudes[tallest]});
    }
}

/* In Hz; 0 for a constant. */
static double reach_of(const CurveFamily *family, const AmplitudeSpectrum *spectrum)
{
    const size_t extent =
        amplitude_spectrum_extent(spectrum, family->y.logarithmic ? VISIBLE_ON_LOG : VISIBLE);
    return spectrum->amplitudes[extent - 1] > 0 ? REACH * (double)extent * spectrum->spacing : 0;
}

/* Either widens the reach to take in each spectrum, or draws each as far as that. */
static bool visit_spectra(CurveFamily *family, bool draws, double *reach, Error *error)
{
    for (size_t m = 0; m < family->count; m++)
        for (size_t column = 0; column < family->columns->count; column++) {
            AmplitudeSpectrum spectrum;
            if (!find_spectrum(family, family->members[m], column, &spectrum, error))
                return false;
            if (draws)
                add_curve(family, family->members[m], column, &spectrum,
                          *reach > 0 ? *reach : INFINITY);
            else
                *reach = fmax(*reach, reach_of(family, &spectrum));
            amplitude_spectrum_free(&spectrum);
        }
    return true;
}

/* The reach of them all is found first, so that a curve's points are spent on what is shown. */
bool plot_spectrum_draw(CurveFamily *family, Error *error)
{
    double reach = 0;
    return visit_spectra(family, false, &reach, error) &&
           visit_spectra(family, true, &reach, error);
}

static bool write_header(const CurveFamily *family, OutputFile *output, Error *error)
{
    if (family->by.name)
        csv_put_text(&output->row, family->by.name);
    csv_put_text(&output->row, family->x.name);
    for (size_t column = 0; column < family->columns->count; column++)
        csv_put_text(&output->row, family->names[column]);
    return output_end_row(output, error);
}

static bool write_lines(const CurveFamily *family, const FamilyMember *member,
                        const AmplitudeSpectrum *spectra, OutputFile *output, Error *error)
{
    for (size_t k = 0; k < spectra->count; k++) {
        if (family->by.name)
            csv_put_numbers(&output->row, &member->key, 1);
        csv_put_numbers(&output->row, &(double){(double)k * spectra->spacing}, 1);
        for (size_t column = 0; column < family->columns->count; column++)
            csv_put_numbers(&output->row, &spectra[column].amplitudes[k], 1);
        if (!output_end_row(output, error))
            return false;
    }
    return true;
}

bool plot_spectrum_write_csv(const CurveFamily *family, OutputFile *output, Error *error)
{
    bool written = true;
    for (size_t m = 0; written && m < family->count; m++) {
        AmplitudeSpectrum spectra[PLOT_MAX_SERIES] = {{0}};
        for (size_t column = 0; written && column < family->columns->count; column++)
            written = find_spectrum(family, family->members[m], column, &spectra[column], error);
        written = written && (m > 0 || write_header(family, output, error)) &&
                  write_lines(family, family->members[m], spectra, output, error);
        for (size_t column = 0; column < family->columns->count; column++)
            amplitude_spectrum_free(&spectra[column]);
    }
    return written;
}
