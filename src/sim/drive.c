#include "sim/drive.h"

#include <stdlib.h>

/* A knot costs a step, and one in the middle of a level stretch changes nothing. */
static bool needs_knot(const MeasuredSeries *inputs, size_t count, size_t row, size_t row_count)
{
    for (size_t i = 0; row > 0 && i < count; i++) {
        const double *value = inputs[i].values + row;
        const bool slopes = inputs[i].role == MEASURED_LINEAR_INPUT && row + 1 < row_count;
        if (value[-1] != value[0] || (slopes && value[1] != value[0]))
            return true;
    }
    return row == 0;
}

static Signal *make_signal(const Model *model, const Measurements *measurements,
                           const MeasuredSeries *inputs, size_t count, Error *error)
{
    SignalChannel *channels = calloc(count + 1, sizeof *channels);
    double *values = calloc(count + 1, sizeof *values);
    Signal *signal = NULL;
    if (channels && values) {
        for (size_t i = 0; i < count; i++)
            channels[i] = (SignalChannel){inputs[i].column - columns_of(model).inputs,
                                          inputs[i].role == MEASURED_HELD_INPUT};
        signal = signal_create(channels, count, error);
    } else {
        (void)error_no_memory(error);
    }
    for (size_t row = 0; signal && row < measurements->row_count; row++) {
        if (!needs_knot(inputs, count, row, measurements->row_count))
            continue;
        for (size_t i = 0; i < count; i++)
            values[i] = inputs[i].values[row];
        if (!signal_add_knot(signal, measurements->times[row], values, error)) {
            signal_release(signal);
            signal = NULL;
        }
    }
    free(channels);
    free(values);
    return signal;
}

bool setup_drive(Setup *setup, const Measurements *measurements, Error *error)
{
    /* The inputs' columns lie together, so their series do. */
    const MeasuredSeries *inputs = NULL;
    size_t count = 0;
    for (size_t i = measurements->series_count; i-- > 0;) {
        if (measurements->series[i].role != MEASURED_RESPONSE) {
            inputs = &measurements->series[i];
            count++;
        }
    }
    const Signal *signal = NULL;
    if ((count > 0 || measurements->times[0] > 0) &&
        !(signal = make_signal(setup->model, measurements, inputs, count, error)))
        return false;
    signal_release(setup->signal);
    setup->signal = signal;
    for (size_t i = 0; i < count; i++) {
        const size_t setting = setup_input_setting(setup, signal->channels[i].input);
        if (setup->texts[setting] && !setup_set(setup, setting, NULL, error))
            return false;
    }
    return true;
}
