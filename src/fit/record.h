/* One file of measurements, ready to be fitted. */
#ifndef PENDULA_FIT_RECORD_H
#define PENDULA_FIT_RECORD_H

#include "fit/channel.h"

/* In time scales. */
#define PERIOD 12.0

typedef struct {
    Arena arena;
    const Measurements *file;
    Channel *responses, *inputs;
    size_t response_count, input_count;
    double duration;
    double time_scale; /* about a twelfth of the quickest column's period, and at least a row */
} Record;

/* The file must outlast the record. Free it even if this fails. */
bool record_create(Record *record, const Model *model, const Measurements *file, Error *error);
void record_free(Record *record);

/* Of the quickest column, in radians a second. */
double record_frequency(const Record *record);

/* The cells of the responses that are not empty, from one row to before another. */
size_t record_count(const Record *record, size_t first, size_t end);

#endif
