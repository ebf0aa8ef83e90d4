#include "fit/record.h"

#include <math.h>

#include "base/number.h"

bool record_create(Record *record, const Model *model, const Measurements *file, Error *error)
{
    *record = (Record){.file = file, .duration = file->times[file->row_count - 1] - file->times[0]};
    record->responses = ARENA_NEW(&record->arena, Channel, file->series_count);
    record->inputs = ARENA_NEW(&record->arena, Channel, file->series_count);
    if (record->arena.failed)
        return error_no_memory(error);
    /* A motion that shows no period is taken to last for one. */
    double scale = record->duration / PERIOD;
    for (size_t i = 0; i < file->series_count; i++) {
        const bool responds = file->series[i].role == MEASURED_RESPONSE;
        Channel *channel = responds ? &record->responses[record->response_count++]
                                    : &record->inputs[record->input_count++];
        if (!channel_create(channel, model, file, &file->series[i], &record->arena))
            return error_no_memory(error);
        if (responds)
            scale = fmin(scale, channel_time_scale(channel));
    }
    record->time_scale =
        file->row_count > 1 ? fmax(scale, record->duration / (double)(file->row_count - 1)) : 1;
    return true;
}

void record_free(Record *record)
{
    arena_free(&record->arena);
}

double record_frequency(const Record *record)
{
    return 2 * NUMBER_PI / PERIOD / record->time_scale;
}

size_t record_count(const Record *record, size_t first, size_t end)
{
    size_t count = 0;
    for (size_t c = 0; c < record->response_count; c++)
        for (size_t row = first; row < end; row++)
            if (!isnan(record->responses[c].values[row]))
                count++;
    return count;
}
