#include "tui/samples.h"

#include <stdlib.h>
#include <string.h>

static const double least_spacing = 0.0099;

bool samples_reset(Samples *samples, size_t width)
{
    samples_free(samples);
    samples->values = calloc(SAMPLES_CAPACITY * width, sizeof *samples->values);
    samples->width = width;
    return samples->values != NULL;
}

void samples_free(Samples *samples)
{
    free(samples->values);
    *samples = (Samples){0};
}

static double *slot(const Samples *samples, size_t index)
{
    return samples->values + (samples->oldest + index) % SAMPLES_CAPACITY * samples->width;
}

void samples_add(Samples *samples, const double *row)
{
    if (!samples->values)
        return;
    while (samples->count > 0 && *slot(samples, samples->count - 1) > row[0])
        samples->count--;
    if (samples->count > 0 && row[0] - *slot(samples, samples->count - 1) < least_spacing)
        return;
    if (samples->count == SAMPLES_CAPACITY) {
        samples->oldest = (samples->oldest + 1) % SAMPLES_CAPACITY;
        samples->count--;
    }
    memcpy(slot(samples, samples->count++), row, samples->width * sizeof *row);
}

const double *samples_row(const Samples *samples, size_t index)
{
    return slot(samples, index);
}
