#include "tui/samples.h"

#include <stdlib.h>
#include <string.h>

enum { LONG_RING = 8192, SHORT_RING = 2048, MAX_WIDTH_OF_LONG_RING = 128 };

static const double least_spacing = 0.0099;

bool samples_reset(Samples *samples, size_t width)
{
    samples_free(samples);
    samples->capacity = width <= MAX_WIDTH_OF_LONG_RING ? LONG_RING : SHORT_RING;
    samples->values = calloc(samples->capacity * width, sizeof *samples->values);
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
    return samples->values + (samples->oldest + index) % samples->capacity * samples->width;
}

void samples_add(Samples *samples, const double *row)
{
    if (!samples->values || samples->capacity == 0)
        return;
    while (samples->count > 0 && *slot(samples, samples->count - 1) > row[0])
        samples->count--;
    if (samples->count > 0 && row[0] - *slot(samples, samples->count - 1) < least_spacing)
        return;
    if (samples->count == samples->capacity) {
        samples->oldest = (samples->oldest + 1) % samples->capacity;
        samples->count--;
    }
    memcpy(slot(samples, samples->count++), row, samples->width * sizeof *row);
}

size_t samples_from(const Samples *samples, double time)
{
    size_t index = samples->count;
    while (index > 0 && *slot(samples, index - 1) >= time)
        index--;
    return index;
}

const double *samples_row(const Samples *samples, size_t index)
{
    return slot(samples, index);
}
