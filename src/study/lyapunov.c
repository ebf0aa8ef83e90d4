#include "study/lyapunov.h"

#include <math.h>
#include <stdlib.h>

#include "study/variational.h"

enum { BLOCKS = 10, MARKS_PER_BLOCK = LYAPUNOV_MARKS / BLOCKS, STEPS_PER_REPORT = 256 };

static bool run_to(Variational *variational, const LyapunovRequest *request, double time,
                   double *growth, Error *error)
{
    for (size_t steps = 0; variational_time(variational) < time; steps++) {
        if (steps % STEPS_PER_REPORT == 0)
            meter_report(&request->meter, variational_time(variational) / request->end);
        if (!variational_step(variational, time, growth, error))
            return false;
    }
    return true;
}

static bool record_estimates(LyapunovSpectrum *spectrum, Variational *variational,
                             const LyapunovRequest *request, double *growth, Error *error)
{
    if (!run_to(variational, request, request->from, NULL, error))
        return false;
    for (size_t mark = 0; mark < LYAPUNOV_MARKS; mark++) {
        double span = (request->end - request->from) * (double)(mark + 1) / LYAPUNOV_MARKS;
        spectrum->times[mark] = request->from + span;
        if (!run_to(variational, request, spectrum->times[mark], growth, error))
            return false;
        for (size_t k = 0; k < spectrum->count; k++)
            spectrum->exponents[k].estimates[mark] = growth[k] / span;
    }
    return true;
}

/* Twice the standard error of the mean, from the rates within equal blocks of the run. */
static double batch_means_error(const Exponent *exponent)
{
    double squares = 0, earlier = 0;
    for (size_t block = 1; block <= BLOCKS; block++) {
        double total = exponent->estimates[block * MARKS_PER_BLOCK - 1] * (double)block;
        squares += pow(total - earlier - exponent->value, 2);
        earlier = total;
    }
    return 2 * sqrt(squares / (BLOCKS * (BLOCKS - 1)));
}

static double late_drift(const Exponent *exponent)
{
    double largest = 0;
    for (size_t mark = LYAPUNOV_MARKS / 2; mark < LYAPUNOV_MARKS; mark++)
        largest = fmax(largest, fabs(exponent->estimates[mark] - exponent->value));
    return largest;
}

/* Neighbours of a regular motion part in proportion to time, which looks like this exponent. */
static double linear_bias(const LyapunovRequest *request)
{
    return log(request->end / fmax(request->from, request->end / 1000)) /
           (request->end - request->from);
}

static int compare_exponents(const void *left, const void *right)
{
    const Exponent *a = left, *b = right;
    return (a->value < b->value) - (a->value > b->value);
}

/* A step that cannot follow a fast contraction shows it as a slow one, so the sum comes out wrong.
 * What is missing could belong to the last exponent. A part of the spectrum has no sum to check,
 * but the fastest contraction is no slower than the mean of them all. */
static void check_volume(LyapunovSpectrum *spectrum, const Setup *setup, VolumeGrowth volume,
                         double span)
{
    const size_t size = setup->model->description.variable_count;
    spectrum->divergence = volume.growth / span;
    if (spectrum->count < size) {
        const double step =
            setup->integration.step > 0 ? setup->integration.step : METHOD_DEFAULT_STEP;
        spectrum->is_unresolved =
            !spectrum->method->adaptive && step * fabs(spectrum->divergence) > (double)size;
        return;
    }
    const double missing = fabs(spectrum_sum(spectrum) - spectrum->divergence);
    double explained = volume.error / span;
    for (size_t k = 0; k < size; k++)
        explained += spectrum->exponents[k].uncertainty;
    spectrum->is_unresolved = missing > explained;
    if (spectrum->is_unresolved)
        spectrum->exponents[size - 1].uncertainty += missing;
}

bool lyapunov_compute(LyapunovSpectrum *spectrum, const Setup *setup,
                      const LyapunovRequest *request, Error *error)
{
    size_t count = request->count;
    *spectrum = (LyapunovSpectrum){.exponents = calloc(count, sizeof(Exponent)), .count = count};
    double *growth = calloc(count, sizeof *growth);
    Variational *variational = NULL;
    if (!spectrum->exponents || !growth)
        (void)error_no_memory(error);
    else
        variational = variational_create(setup, count, request->end, request->compiler, error);
    bool done = variational && record_estimates(spectrum, variational, request, growth, error);
    if (done) {
        spectrum->method = variational_method(variational);
        spectrum->may_miss_jumps = variational_may_miss_jumps(variational);
        for (Exponent *exponent = spectrum->exponents; count--; exponent++) {
            exponent->value = exponent->estimates[LYAPUNOV_MARKS - 1];
            exponent->uncertainty =
                fmax(batch_means_error(exponent), late_drift(exponent)) + linear_bias(request);
        }
        qsort(spectrum->exponents, spectrum->count, sizeof(Exponent), compare_exponents);
        check_volume(spectrum, setup, variational_volume(variational),
                     request->end - request->from);
        spectrum->warning = *variational_warning(variational);
    }
    variational_destroy(variational);
    free(growth);
    return done;
}

void spectrum_free(LyapunovSpectrum *spectrum)
{
    free(spectrum->exponents);
    *spectrum = (LyapunovSpectrum){0};
}

double spectrum_sum(const LyapunovSpectrum *spectrum)
{
    double sum = 0;
    for (size_t k = 0; k < spectrum->count; k++)
        sum += spectrum->exponents[k].value;
    return sum;
}

double spectrum_dimension(const LyapunovSpectrum *spectrum)
{
    double sum = 0;
    for (size_t k = 0; k < spectrum->count; k++) {
        double next = spectrum->exponents[k].value;
        if (sum + next < 0)
            return (double)k - sum / next;
        sum += next;
    }
    return NAN;
}
