/* The latest rows, for charts: a ring of bounded size. A row starts with its time. */
#ifndef PENDULA_TUI_SAMPLES_H
#define PENDULA_TUI_SAMPLES_H

#include <stdbool.h>
#include <stddef.h>

/* A zeroed Samples holds nothing, and ignores what is added. */
typedef struct {
    double *values;
    size_t width, capacity, oldest, count;
} Samples;

bool samples_reset(Samples *samples, size_t width);
void samples_free(Samples *samples);

/* A row that follows the last too closely is left out, so the ring spans at least 20 s, or
 * 80 s of a small model. One from an earlier time replaces all that came after it. */
void samples_add(Samples *samples, const double *row);

/* The index of the first at or after `time`. */
size_t samples_from(const Samples *samples, double time);
/* From the oldest. */
const double *samples_row(const Samples *samples, size_t index);

#endif
