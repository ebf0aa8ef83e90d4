#include "cli/run_data.h"

#include "cli/data_options.h"
#include "cli/options.h"

bool run_data_read(RunData *data, const Arguments *arguments, Setup *setup, Schedule *rows,
                   Error *error)
{
    *data = (RunData){.model = setup->model};
    double end = DEFAULT_DURATION;
    if (!data_options_drive(arguments, setup, &data->measurements, &end, error) ||
        !options_read_schedule(arguments, end, rows, error))
        return false;
    data->sets_times = data->measurements.row_count > 0 && !rows->section &&
                       !arguments_has(arguments, &option_every);
    return true;
}

double run_data_due(const RunData *data)
{
    const Measurements *measurements = &data->measurements;
    return data->sets_times && data->next < measurements->row_count
               ? measurements->times[data->next]
               : INFINITY;
}

static const MeasuredSeries *response_of(const RunData *data, size_t column)
{
    const MeasuredSeries *series = measurements_find(&data->measurements, column);
    return series && series->role == MEASURED_RESPONSE ? series : NULL;
}

void run_data_put_names(const RunData *data, const size_t *picks, size_t count, Text *out)
{
    for (size_t i = 0; i < count; i++)
        if (response_of(data, picks[i]))
            text_format(out, "%s_measured,", column_label(data->model, picks[i]).name);
}

void run_data_put_values(const RunData *data, const size_t *picks, size_t count, double time,
                         Text *out)
{
    for (size_t i = 0; data->measurements.row_count > 0 && i < count; i++) {
        const MeasuredSeries *series = response_of(data, picks[i]);
        if (!series)
            continue;
        const double value = time == run_data_due(data)
                                 ? series->values[data->next]
                                 : measurements_value_at(&data->measurements, series, time);
        csv_put_numbers(out, &value, 1);
    }
}
