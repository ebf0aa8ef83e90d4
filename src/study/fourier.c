#include "study/fourier.h"

#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/hermite.h"
#include "base/number.h"

/* A peak is then at most 1/16 of the resolution from a line, where Hann's window loses 0.25%. */
enum { PADDING = 8, MIN_SAMPLES = 8 };

/* In usual intervals: one dropped sample is bridged, and two make a gap. */
static const double MAX_BRIDGE = 2.5;
/* Gaps can raise false peaks of about their share of a true one. */
static const double MAX_GAP_SHARE = 0.2;

typedef struct {
    double re, im;
} Complex;

typedef struct {
    double time, value;
} Sample;

static Complex multiply(Complex a, Complex b)
{
    return (Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static Complex clockwise(double turns)
{
    return (Complex){cos(2 * NUMBER_PI * turns), -sin(2 * NUMBER_PI * turns)};
}

/* Cooley and Tukey's, in place. `size` is a power of two, and roots[k] is k/size of a turn. */
static void transform(Complex *data, size_t size, const Complex *roots)
{
    for (size_t i = 1, reversed = 0; i < size; i++) {
        size_t bit = size / 2;
        for (; reversed & bit; bit /= 2)
            reversed ^= bit;
        reversed |= bit;
        if (i < reversed) {
            const Complex kept = data[i];
            data[i] = data[reversed];
            data[reversed] = kept;
        }
    }
    for (size_t half = 1, stride = size / 2; half < size; half *= 2, stride /= 2)
        for (Complex *even = data; even < data + size; even += 2 * half)
            for (size_t k = 0; k < half; k++) {
                const Complex a = even[k], b = multiply(even[half + k], roots[k * stride]);
                even[k] = (Complex){a.re + b.re, a.im + b.im};
                even[half + k] = (Complex){a.re - b.re, a.im - b.im};
            }
}

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The median by time, not by number, so that a burst of events does not count. */
static double usual_interval(const double *times, size_t count, double *intervals)
{
    for (size_t i = 0; i + 1 < count; i++)
        intervals[i] = times[i + 1] - times[i];
    qsort(intervals, count - 1, sizeof *intervals, compare_doubles);
    size_t median = 0;
    for (double covered = intervals[0];
         median + 2 < count && covered < (times[count - 1] - times[0]) / 2;)
        covered += intervals[++median];
    return intervals[median];
}

static bool check_times(const double *times, size_t count, Error *error)
{
    if (count < MIN_SAMPLES)
        return error_set(error, ERROR_INPUT, "a spectrum needs at least %d samples, not %zu",
                         MIN_SAMPLES, count);
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(times[i] - times[0]))
            return error_set(error, ERROR_INPUT, "a spectrum needs a time for every sample");
        if (i > 0 && times[i] < times[i - 1])
            return error_set(error, ERROR_INPUT,
                             "a spectrum needs times in order, but %g follows %g", times[i],
                             times[i - 1]);
    }
    return times[count - 1] > times[0] ||
           error_set(error, ERROR_INPUT, "a spectrum needs a span of time, but every time is %g",
                     times[0]);
}

static bool is_joined(const Sample *sample, double step)
{
    const double interval = sample[1].time - sample[0].time;
    return interval > 0 && interval <= MAX_BRIDGE * step;
}

static double secant(const Sample *from, const Sample *to)
{
    return (to->value - from->value) / (to->time - from->time);
}

/* Between samples i and i + 1, by Catmull and Rom's cubic, which close samples do not upset. NaN
 * in a gap. */
static double interpolate(const Sample *samples, size_t count, size_t i, double time, double step)
{
    const Sample *start = samples + i, *end = start + 1;
    if (!is_joined(start, step))
        return time - start->time < step / 2 ? start->value
               : end->time - time < step / 2 ? end->value
                                             : NAN;
    const Sample *before = i > 0 && is_joined(start - 1, step) ? start - 1 : start;
    const Sample *after = i + 2 < count && is_joined(end, step) ? end + 1 : end;
    const double length = end->time - start->time, at = (time - start->time) / length;
    if (at < -0.5 || at > 1.5)
        return NAN;
    /* Relative to the start, so that a constant stays exactly constant. */
    return start->value + hermite_cubic(0, end->value - start->value, secant(before, end) * length,
                                        secant(start, after) * length, at);
}

typedef struct {
    double start, step, *values;
    size_t count;
} EvenSignal;

static void resample(EvenSignal *signal, const Sample *samples, size_t count)
{
    for (size_t k = 0, i = 0; k < signal->count; k++) {
        const double time = signal->start + (double)k * signal->step;
        while (i + 2 < count && samples[i + 1].time <= time)
            i++;
        signal->values[k] = count < 2 ? NAN : interpolate(samples, count, i, time, signal->step);
    }
}

static double hann(size_t k, size_t count)
{
    const double root = sin(NUMBER_PI * ((double)k + 0.5) / (double)count);
    return root * root;
}

/* Scales the signal so that its transform gives amplitudes. Gaps get no weight. */
static bool taper(EvenSignal *signal, Error *error)
{
    double weight = 0, mean = 0;
    for (size_t k = 0; k < signal->count; k++)
        if (!isnan(signal->values[k])) {
            const double share = hann(k, signal->count);
            weight += share;
            mean += share / weight * (signal->values[k] - mean);
        }
    const double missing = 1 - weight / ((double)signal->count / 2);
    if (missing > MAX_GAP_SHARE)
        return error_set(error, ERROR_INPUT,
                         "a spectrum needs a sample about every %.3g s, but gaps take %.0f%% of "
                         "the record's weight",
                         signal->step, 100 * missing);
    for (size_t k = 0; k < signal->count; k++) {
        const double value = signal->values[k];
        signal->values[k] = isnan(value) ? 0 : (value - mean) * hann(k, signal->count) * 2 / weight;
    }
    return true;
}

/* The padded transform is PADDING short ones, each shifted by a line. A real signal's lines mirror
 * each other, so about half of those suffice. */
static bool find_lines(AmplitudeSpectrum *spectrum, const EvenSignal *signal, Arena *arena,
                       Error *error)
{
    size_t size = 2;
    while (size < signal->count)
        size *= 2;
    const size_t padded = PADDING * size;
    Complex *data = ARENA_NEW(arena, Complex, size), *roots = ARENA_NEW(arena, Complex, size / 2);
    double *amplitudes = data && roots ? calloc(padded / 2 + 1, sizeof *amplitudes) : NULL;
    if (!amplitudes)
        return error_no_memory(error);
    for (size_t k = 0; k < size / 2; k++)
        roots[k] = clockwise((double)k / (double)size);
    for (size_t shift = 0; shift <= PADDING / 2; shift++) {
        const Complex turn = clockwise((double)shift / (double)padded);
        Complex phase = {1, 0};
        for (size_t k = 0; k < size; k++, phase = multiply(phase, turn))
            data[k] = multiply(phase, (Complex){k < signal->count ? signal->values[k] : 0, 0});
        transform(data, size, roots);
        for (size_t k = 0, line = shift; k < size; k++, line += PADDING)
            amplitudes[line <= padded / 2 ? line : padded - line] = hypot(data[k].re, data[k].im);
    }
    amplitudes[0] = 0; /* all that is left of the mean is rounding */
    *spectrum = (AmplitudeSpectrum){.amplitudes = amplitudes,
                                    .count = padded / 2 + 1,
                                    .spacing = 1 / (signal->step * (double)padded),
                                    .resolution = 1 / (signal->step * (double)signal->count)};
    return true;
}

static bool make_even(EvenSignal *signal, const double *times, const double *values, size_t count,
                      Arena *arena, Error *error)
{
    double *intervals = ARENA_NEW(arena, double, count);
    Sample *samples = ARENA_NEW(arena, Sample, count);
    if (!intervals || !samples)
        return error_no_memory(error);
    signal->start = times[0];
    signal->step = usual_interval(times, count, intervals);
    signal->count = (size_t)((times[count - 1] - times[0]) / signal->step + 1.25);
    if (signal->count < MIN_SAMPLES)
        return error_set(error, ERROR_INPUT,
                         "a spectrum needs samples throughout, but most of the record lies in "
                         "gaps of %.3g s or more",
                         signal->step);
    signal->values = ARENA_NEW(arena, double, signal->count);
    if (!signal->values)
        return error_no_memory(error);
    size_t present = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            samples[present++] = (Sample){times[i], values[i]};
    resample(signal, samples, present);
    return true;
}

bool amplitude_spectrum_compute(AmplitudeSpectrum *spectrum, const double *times,
                                const double *values, size_t count, Error *error)
{
    *spectrum = (AmplitudeSpectrum){0};
    Arena arena = {0};
    EvenSignal signal;
    const bool done = check_times(times, count, error) &&
                      make_even(&signal, times, values, count, &arena, error) &&
                      taper(&signal, error) && find_lines(spectrum, &signal, &arena, error);
    arena_free(&arena);
    return done;
}

void amplitude_spectrum_free(AmplitudeSpectrum *spectrum)
{
    free(spectrum->amplitudes);
    *spectrum = (AmplitudeSpectrum){0};
}

size_t amplitude_spectrum_tallest(const AmplitudeSpectrum *spectrum, size_t first, size_t end)
{
    size_t tallest = first;
    for (size_t k = first; k < end && k < spectrum->count; k++)
        tallest = spectrum->amplitudes[k] > spectrum->amplitudes[tallest] ? k : tallest;
    return tallest;
}

size_t amplitude_spectrum_extent(const AmplitudeSpectrum *spectrum, double share)
{
    double largest = 0;
    for (size_t k = 0; k < spectrum->count; k++)
        largest = fmax(largest, spectrum->amplitudes[k]);
    size_t extent = spectrum->count;
    while (extent > 0 && spectrum->amplitudes[extent - 1] < share * largest)
        extent--;
    return extent;
}
