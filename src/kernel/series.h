/* The Taylor series of the solution of y' = rates(t, y) about a point. */
#ifndef PENDULA_KERNEL_SERIES_H
#define PENDULA_KERNEL_SERIES_H

#include "kernel/recurrence.h"

typedef struct {
    Recurrence recurrence;
    size_t size, order;
    size_t stride; /* between the coefficients of one order and the next */
    double *arguments;
    double *rows; /* the recurrence's results for each order */
    double *inverses;
} TaylorSeries;

/* As recurrence_build. Destroy the recurrence's kernel when done. */
bool series_build(TaylorSeries *series, Graph *graph, const SeriesSpec *spec, size_t order,
                  Arena *arena, Error *error);

/* Takes the rates and the recurrence's seeds at the point. The series is in the time divided by
 * `time_unit`, which keeps its terms in range however fast or slow the motion is. */
void series_expand(const TaylorSeries *series, const double *rates, const double *seeds,
                   double time_unit);

/* The state's coefficients k, for 0 < k <= order. */
static inline double *series_state(const TaylorSeries *series, size_t k)
{
    return series->rows + (k - 1) * series->stride + 2 * series->recurrence.sum_count;
}

#endif
