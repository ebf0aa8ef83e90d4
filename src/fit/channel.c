#include "fit/channel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/linear.h"
#include "base/number.h"
#include "base/quantile.h"

#define TURN (2 * NUMBER_PI)

/* A spike is this many times as far out of line as four rows in five are; or, if spikes are so
 * many, as three in five are, and a good share of the motion. */
static const double SPIKE_FACTOR = 6, CROWDED_FACTOR = 15, CROWDED_SHARE = 0.2;
/* A column that varies by this share of its value is a constant, as a simulated energy is. */
static const double MERE_ROUNDING = 1e-13;
/* The median size of normal noise, in standard deviations. */
static const double MEDIAN_SIZE = 0.6745;
/* The method's own error is well below this share of the motion. */
static const double FINEST_NOISE = 1e-6;
enum { CUBIC_TERMS = 4, MIN_SMOOTHED = 5, RECENT_ROWS = 7 };

double channel_difference(const Channel *channel, double value, double measured)
{
    const double difference = value - measured;
    return channel->wraps && fabs(difference) > NUMBER_PI ? remainder(difference, TURN)
                                                          : difference;
}

static double median_of_three(double a, double b, double c)
{
    return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

/* Medians forget wild rows, which might otherwise add a turn to all that follow. */
static double foresee(const double *next, size_t known)
{
    const size_t count = known - 1 < RECENT_ROWS ? known - 1 : RECENT_ROWS;
    if (count < 3)
        return next[-1];
    double values[RECENT_ROWS];
    for (size_t k = 0; k < count; k++)
        values[k] = remainder(*(next - 1 - k) - *(next - 2 - k), TURN);
    const double step = quantile(values, count, 0.5);
    for (size_t k = 0; k < count; k++)
        values[k] = *(next - 1 - k) + (double)(k + 1) * step;
    const double steady = quantile(values, count, 0.5);
    /* The last rows know better where rows are few and the speed changes between them. */
    return median_of_three(steady, next[-1], next[-2] + step);
}

static void unwrap(const Channel *channel)
{
    double *clean = channel->clean;
    for (size_t i = 1; i < channel->count; i++) {
        const double near = foresee(clean + i, i);
        clean[i] = near + channel_difference(channel, clean[i], near);
    }
}

static double along_line(const Channel *channel, size_t a, size_t b, size_t at)
{
    const double *t = channel->times, *y = channel->clean;
    return y[a] + (y[b] - y[a]) * (t[at] - t[a]) / (t[b] - t[a]);
}

/* A cell has three readings: its own, and the lines through the two cells on either side. A spike
 * spoils only one of them, and a corner none but the far side's. */
static double median_reading(const Channel *channel, size_t i)
{
    const size_t count = channel->count;
    const double before =
        i >= 2 ? along_line(channel, i - 2, i - 1, i) : along_line(channel, i + 3, i + 4, i);
    const double after =
        i + 2 < count ? along_line(channel, i + 1, i + 2, i) : along_line(channel, i - 4, i - 3, i);
    return median_of_three(before, channel->clean[i], after);
}

static void remove_spikes(Channel *channel, size_t row_count, double *readings, double *room)
{
    const size_t count = channel->count;
    if (count < 8)
        return;
    for (size_t i = 0; i < count; i++) {
        readings[i] = median_reading(channel, i);
        room[i] = fabs(readings[i] - channel->clean[i]);
    }
    const double usual = SPIKE_FACTOR * quantile(room, count, 0.8);
    const double crowded = CROWDED_FACTOR * quantile(room, count, 0.6);
    memcpy(room, readings, count * sizeof *room);
    const double range = quantile(room, count, 0.75) - quantile(room, count, 0.25);
    const double limit = fmin(usual, fmax(crowded, CROWDED_SHARE * range));
    for (size_t row = 0, i = 0; row < row_count; row++) {
        if (isnan(channel->values[row]))
            continue;
        channel->spikes[row] = limit > 0 && fabs(readings[i] - channel->clean[i]) > limit;
        if (channel->spikes[row])
            channel->clean[i] = readings[i];
        i++;
    }
}

/* How far a cell is from the cubic through its four neighbours, as the noise that would put it
 * there. */
static double roughness(const Channel *channel, size_t at)
{
    double miss = channel->clean[at], variance = 1;
    for (size_t i = at - 2; i <= at + 2; i++) {
        double weight = i != at;
        for (size_t j = at - 2; j <= at + 2; j++)
            if (j != i && j != at && i != at)
                weight *= (channel->times[at] - channel->times[j]) /
                          (channel->times[i] - channel->times[j]);
        miss -= weight * channel->clean[i];
        variance += weight * weight;
    }
    return fabs(miss) / sqrt(variance);
}

static void summarise(Channel *channel, double *room)
{
    const size_t count = channel->count;
    const double *clean = channel->clean;
    double mean = 0, squares = 0, resolution = INFINITY;
    for (size_t i = 0; i < count; i++)
        mean += (clean[i] - clean[0]) / (double)count;
    for (size_t i = 0; i < count; i++) {
        squares += pow(clean[i] - clean[0] - mean, 2);
        if (i && clean[i] != clean[i - 1])
            resolution = fmin(resolution, fabs(clean[i] - clean[i - 1]));
    }
    memcpy(room, clean, count * sizeof *room);
    channel->median = quantile(room, count, 0.5);
    channel->spread = sqrt(squares / (double)count);
    if (channel->spread <= MERE_ROUNDING * fabs(channel->median))
        channel->spread = 0;
    channel->scale = channel->spread > 0 ? channel->spread : clean[0] != 0 ? fabs(clean[0]) : 1;
    if (channel->is_angle)
        channel->scale = fmin(channel->scale, 1);
    /* Only readings that repeat show that the least step between them is the instrument's. */
    size_t repeats = 0;
    for (size_t i = 1; i < count; i++)
        repeats += clean[i] == clean[i - 1];
    channel->least_noise = FINEST_NOISE * channel->scale;
    if (repeats > count / 10 && isfinite(resolution))
        channel->least_noise = fmax(channel->least_noise, resolution / sqrt(12));
    for (size_t i = 2; i + 2 < count; i++)
        room[i - 2] = roughness(channel, i);
    channel->noise =
        fmax(count > 4 ? quantile(room, count - 4, 0.5) / MEDIAN_SIZE : 0, channel->least_noise);
}

bool channel_create(Channel *channel, const Model *model, const Measurements *file,
                    const MeasuredSeries *series, Arena *arena)
{
    const size_t rows = file->row_count;
    *channel = (Channel){.column = series->column,
                         .values = series->values,
                         .wraps = series->wraps,
                         .spikes = ARENA_NEW(arena, bool, rows),
                         .times = ARENA_NEW(arena, double, rows),
                         .clean = ARENA_NEW(arena, double, rows)};
    double *room = arena->failed ? NULL : calloc(2 * rows, sizeof *room);
    if (!room)
        return false;
    for (size_t row = 0; row < rows; row++)
        if (!isnan(series->values[row])) {
            channel->times[channel->count] = file->times[row];
            channel->clean[channel->count++] = series->values[row];
        }
    channel->is_angle = column_is_angle(model, series->column);
    if (channel->wraps)
        unwrap(channel);
    if (series->role == MEASURED_RESPONSE)
        remove_spikes(channel, rows, room + rows, room);
    summarise(channel, room);
    free(room);
    return true;
}

/* The variance of second differences over that of central ones. For a sine of any size and offset,
 * on any drift, it is tan(w h / 2)^2; for noise it is 3. */
static double bending(const Channel *channel, size_t lag)
{
    const double *y = channel->clean, count = (double)(channel->count - 2 * lag);
    double bends = 0, slopes = 0, drift = 0;
    for (size_t i = lag; i + lag < channel->count; i++) {
        const double bend = y[i + lag] - 2 * y[i] + y[i - lag], slope = y[i + lag] - y[i - lag];
        bends += bend * bend;
        slopes += slope * slope;
        drift += slope;
    }
    return bends / (slopes - drift * drift / count);
}

double channel_time_scale(const Channel *channel)
{
    const size_t count = channel->count;
    const double twelfth = pow(tan(NUMBER_PI / 12), 2), noise_like = 1.5;
    double least = INFINITY, scale = INFINITY;
    for (size_t lag = 1; 4 * lag < count; lag += 1 + lag / 4) {
        const double ratio = bending(channel, lag);
        const double span = (channel->times[count - 1] - channel->times[0]) / (double)(count - 1);
        if (!(ratio > 0))
            continue;
        least = fmin(least, ratio);
        if (least > noise_like)
            continue;
        /* Noise adds to the ratio until the motion has outgrown it. */
        scale = (double)lag * span * (NUMBER_PI / 12) / atan(sqrt(ratio));
        if (ratio > fmax(twelfth, 2 * least))
            break;
    }
    return scale;
}

Smoothed channel_smooth(const Channel *channel, double time, double reach)
{
    const double *times = channel->times;
    if (channel->count == 1)
        return (Smoothed){channel->clean[0], 0};
    size_t first = array_find_interval(times, channel->count, time), end = first + 1;
    while (first > 0 || end < channel->count) {
        const double before = first > 0 ? time - times[first - 1] : INFINITY;
        const double after = end < channel->count ? times[end] - time : INFINITY;
        /* At an end of the record the window keeps its width. */
        if (end - first >= MIN_SMOOTHED && times[end - 1] - times[first] >= 1.8 * reach)
            break;
        if (before < after)
            first--;
        else
            end++;
    }
    const size_t terms = end - first < CUBIC_TERMS ? end - first : CUBIC_TERMS;
    const double span = times[end - 1] - times[first], base = channel->clean[first];
    double matrix[CUBIC_TERMS * CUBIC_TERMS] = {0}, factors[CUBIC_TERMS * CUBIC_TERMS];
    double sums[CUBIC_TERMS] = {0};
    /* Beyond its cells a cubic soon runs away. */
    const double centre = fmin(fmax(time, times[first]), times[end - 1]);
    for (size_t i = first; i < end; i++) {
        const double x = (times[i] - centre) / span, powers[] = {1, x, x * x, x * x * x};
        linear_add_scaled(sums, channel->clean[i] - base, powers, terms);
        for (size_t j = 0; j < terms; j++)
            linear_add_scaled(matrix + j * terms, powers[j], powers, j + 1);
    }
    if (cholesky_factor(matrix, terms, 0, factors) < terms)
        return (Smoothed){base, 0};
    cholesky_solve(factors, terms, sums);
    return (Smoothed){base + sums[0], sums[1] / span};
}
