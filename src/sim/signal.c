#include "sim/signal.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"

enum { PIECE_START, PIECE_CHANNELS };
enum { CHANNEL_VALUE, CHANNEL_SLOPE, CHANNEL_SIZE };

Signal *signal_create(const SignalChannel *channels, size_t count, Error *error)
{
    Signal *signal = calloc(1, sizeof *signal);
    if (!signal || !(signal->channels = calloc(count + 1, sizeof *channels))) {
        free(signal);
        (void)error_no_memory(error);
        return NULL;
    }
    atomic_init(&signal->references, 1);
    for (; signal->channel_count < count; signal->channel_count++)
        signal->channels[signal->channel_count] = channels[signal->channel_count];
    return signal;
}

static double slope_to(const Signal *signal, size_t knot, size_t channel, double time, double value)
{
    if (signal->channels[channel].is_held)
        return 0;
    return (value - signal->values[knot * signal->channel_count + channel]) /
           (time - signal->times[knot]);
}

bool signal_add_knot(Signal *signal, double time, const double *values, Error *error)
{
    const size_t knot = signal->knot_count, width = signal->channel_count;
    if (knot > 0 && !(time > signal->times[knot - 1]))
        return error_set(error, ERROR_INPUT, "the signal's times do not rise at t = %s",
                         number_text(time).text);
    for (size_t i = 0; knot > 0 && i < width; i++)
        if (!isfinite(slope_to(signal, knot - 1, i, time, values[i])))
            return error_set(error, ERROR_INPUT, "the signal is too steep before t = %s",
                             number_text(time).text);
    if (!ARRAY_RESERVE(signal->times, signal->time_capacity, knot + 1) ||
        !ARRAY_RESERVE(signal->values, signal->value_capacity, (knot + 1) * width + 1))
        return error_no_memory(error);
    signal->times[signal->knot_count++] = time;
    for (size_t i = 0; i < width; i++)
        signal->values[knot * width + i] = values[i];
    return true;
}

const Signal *signal_retain(const Signal *signal)
{
    if (signal)
        atomic_fetch_add(&((Signal *)signal)->references, 1);
    return signal;
}

void signal_release(const Signal *signal)
{
    Signal *own = (Signal *)signal;
    if (!own || atomic_fetch_sub(&own->references, 1) > 1)
        return;
    free(own->channels);
    free(own->times);
    free(own->values);
    free(own);
}

static size_t knots_passed(const Signal *signal, double time)
{
    if (time >= signal->times[signal->knot_count - 1])
        return signal->knot_count;
    if (!(time >= signal->times[0]))
        return 0;
    return array_find_interval(signal->times, signal->knot_count, time) + 1;
}

double signal_next_knot(const Signal *signal, double time)
{
    if (!signal)
        return INFINITY;
    const size_t next = knots_passed(signal, time);
    return next < signal->knot_count ? signal->times[next] : INFINITY;
}

size_t signal_piece_size(const Signal *signal)
{
    return signal ? PIECE_CHANNELS + CHANNEL_SIZE * signal->channel_count : 0;
}

void signal_read_piece(const Signal *signal, double time, double *piece)
{
    if (!signal)
        return;
    const size_t next = knots_passed(signal, time), knot = next > 0 ? next - 1 : 0;
    const size_t width = signal->channel_count;
    const bool is_inside = next > 0 && next < signal->knot_count;
    piece[PIECE_START] = fmin(time, signal->times[knot]);
    for (size_t i = 0; i < width; i++) {
        double *channel = piece + PIECE_CHANNELS + CHANNEL_SIZE * i;
        channel[CHANNEL_VALUE] = signal->values[knot * width + i];
        channel[CHANNEL_SLOPE] = is_inside ? slope_to(signal, knot, i, signal->times[next],
                                                      signal->values[next * width + i])
                                           : 0;
    }
}

Expr signal_express(const Signal *signal, size_t input, Graph *graph, const Expr *piece)
{
    for (size_t i = 0; signal && i < signal->channel_count; i++) {
        if (signal->channels[i].input != input)
            continue;
        const Expr *channel = piece + PIECE_CHANNELS + CHANNEL_SIZE * i;
        if (signal->channels[i].is_held)
            return channel[CHANNEL_VALUE];
        const Expr since = expr_sub(graph, expr_symbol(graph, SYMBOL_TIME, 0), piece[PIECE_START]);
        return expr_add(graph, channel[CHANNEL_VALUE],
                        expr_mul(graph, channel[CHANNEL_SLOPE], since));
    }
    return EXPR_NONE;
}
