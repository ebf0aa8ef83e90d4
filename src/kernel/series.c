#include "kernel/series.h"

#include <stdint.h>
#include <string.h>

/* Each lane holds a different sum, so the width of the hardware changes no result. */
typedef double Lanes __attribute__((vector_size(RECURRENCE_GROUP * sizeof(double)), may_alias));
typedef Lanes UnalignedLanes __attribute__((aligned(sizeof(double))));

#if defined(__x86_64__) || defined(__i386__)
#define WIDE_TARGET __attribute__((target("avx")))
#define HAS_WIDE_TARGET() __builtin_cpu_supports("avx")
#else
#define WIDE_TARGET
#define HAS_WIDE_TARGET() false
#endif
#define INLINE static inline __attribute__((always_inline))

/* Enough independent sums to hide the latency of addition. */
enum { BLOCK = 4 };

static size_t whole_groups(size_t count)
{
    return (count + RECURRENCE_GROUP - 1) / RECURRENCE_GROUP * RECURRENCE_GROUP;
}

static double *allocate_aligned(Arena *arena, size_t count)
{
    double *values = ARENA_NEW(arena, double, count + RECURRENCE_GROUP);
    while (values && (uintptr_t)values % sizeof(Lanes))
        values++;
    return values;
}

static size_t sums_offset(const TaylorSeries *series)
{
    return ORDER_ARGUMENTS + series->size + series->recurrence.seed_count;
}

bool series_build(TaylorSeries *series, Graph *graph, const SeriesSpec *spec, size_t order,
                  Arena *arena, Error *error)
{
    *series = (TaylorSeries){.size = spec->size, .order = order};
    if (!recurrence_build(&series->recurrence, graph, spec, arena, error))
        return false;
    const size_t sum_count = series->recurrence.sum_count;
    series->stride = whole_groups(2 * sum_count + spec->size);
    series->rows = allocate_aligned(arena, order * series->stride);
    series->arguments = kernel_arguments(series->recurrence.kernel);
    series->inverses = ARENA_NEW(arena, double, order + 1);
    if (arena->failed)
        return error_no_memory(error);
    for (size_t k = 1; k <= order; k++)
        series->inverses[k] = 1 / (double)k;
    return true;
}

INLINE void add_products(Lanes *sums, const Lanes *left, const Lanes *right, size_t width)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < width; i++)
        sums[i] += left[i] * right[i];
}

/* The two products that need order k - 1 come last, so that the rest need not wait for it. */
INLINE void sum_block(UnalignedLanes *results, const Lanes *left, const Lanes *right, size_t stride,
                      size_t k, size_t width)
{
    Lanes sums[BLOCK] = {0};
    for (size_t j = 2; j + 1 < k; j++)
        add_products(sums, left + j * stride, right + (k - j) * stride, width);
    if (k > 2)
        add_products(sums, left + (k - 1) * stride, right + stride, width);
    if (k > 1)
        add_products(sums, left + stride, right + (k - 1) * stride, width);
#pragma GCC unroll 4
    for (size_t i = 0; i < width; i++)
        results[i] = sums[i];
}

INLINE void sum_products(UnalignedLanes *sums, const Lanes *rows, size_t groups, size_t stride,
                         size_t k)
{
    const Lanes *left = rows, *right = rows + groups;
    size_t at = 0;
    for (; at + BLOCK <= groups; at += BLOCK)
        sum_block(sums + at, left + at, right + at, stride, k, BLOCK);
    if (groups - at == 3)
        sum_block(sums + at, left + at, right + at, stride, k, 3);
    else if (groups - at == 2)
        sum_block(sums + at, left + at, right + at, stride, k, 2);
    else if (groups - at == 1)
        sum_block(sums + at, left + at, right + at, stride, k, 1);
}

INLINE void expand_orders(const TaylorSeries *series, double time_unit)
{
    const size_t size = series->size, stride = series->stride;
    const size_t groups = series->recurrence.sum_count / RECURRENCE_GROUP;
    double *arguments = series->arguments;
    UnalignedLanes *sums = (UnalignedLanes *)(arguments + sums_offset(series));
    for (size_t k = 1; k < series->order; k++) {
        arguments[ORDER_K] = (double)(int)k;
        arguments[ORDER_INVERSE] = series->inverses[k];
        arguments[ORDER_NEXT_INVERSE] = series->inverses[k + 1] * time_unit;
        arguments[ORDER_IS_FIRST] = k == 1 ? time_unit : 0;
        const double *state = series_state(series, k);
        for (size_t i = 0; i < size; i++)
            arguments[ORDER_ARGUMENTS + i] = state[i];
        sum_products(sums, (const Lanes *)series->rows, groups, stride / RECURRENCE_GROUP, k);
        kernel_run(series->recurrence.kernel, arguments, series->rows + k * stride);
    }
}

WIDE_TARGET static void expand_orders_wide(const TaylorSeries *series, double time_unit)
{
    expand_orders(series, time_unit);
}

void series_expand(const TaylorSeries *series, const double *rates, const double *seeds,
                   double time_unit)
{
    for (size_t i = 0; i < series->size; i++)
        series_state(series, 1)[i] = rates[i] * time_unit;
    memcpy(series->arguments + ORDER_ARGUMENTS + series->size, seeds,
           series->recurrence.seed_count * sizeof *seeds);
    if (HAS_WIDE_TARGET())
        expand_orders_wide(series, time_unit);
    else
        expand_orders(series, time_unit);
}
