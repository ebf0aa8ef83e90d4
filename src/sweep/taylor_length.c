#include "sweep/taylor_length.h"

#include <float.h>
#include <math.h>

#include "ode/accuracy.h"

typedef struct {
    const Flow *flow;
    const LaneRow *state, *terms;
    LaneRow *scales;
    double log_tolerance;
} Series;

/* Unlike fmax, it is one instruction. */
static double larger(double a, double b)
{
    return a > b ? a : b;
}

static double smaller(double a, double b)
{
    return a < b ? a : b;
}

/* Where the terms of the last two orders reach the tolerance, with a margin. */
static double reach(const Series *series, size_t lane)
{
    const size_t order = series->flow->order, size = series->flow->size;
    const LaneRow *last = series->terms + (order - 1) * size, *previous = last - size;
    double largest_last = DBL_MIN, largest_previous = DBL_MIN;
    for (size_t i = 0; i < size; i++) {
        const double weight = 1 / series->scales[i].lane[lane];
        largest_last = larger(fabs(last[i].lane[lane]) * weight, largest_last);
        largest_previous = larger(fabs(previous[i].lane[lane]) * weight, largest_previous);
    }
    return TAYLOR_SAFETY *
           exp(smaller((series->log_tolerance - log(largest_last)) / (double)order,
                       (series->log_tolerance - log(largest_previous)) / (double)(order - 1)));
}

/* Returns whether any entry stays tiny through a step of h. */
static bool scale_tiny_entries(const Series *series, size_t lane, double h)
{
    const size_t size = series->flow->size;
    bool any = false;
    for (size_t i = 0; i < size; i++) {
        const double start = fabs(series->state[i].lane[lane]);
        if (start >= SCALE_TINY)
            continue;
        double change = 0;
        for (size_t k = series->flow->order; k-- > 0;)
            change = (change + fabs(series->terms[k * size + i].lane[lane])) * h;
        if (start + change < SCALE_TINY) {
            series->scales[i].lane[lane] = larger(start + change, SCALE_NEGLIGIBLE);
            any |= change > 0;
        }
    }
    return any;
}

static double choose_length(const Series *series, size_t lane, double longest)
{
    const size_t size = series->flow->size;
    double common = SCALE_TINY, least = SCALE_TINY;
    for (size_t i = 0; i < size; i++) {
        common = larger(fabs(series->state[i].lane[lane]), common);
        least = smaller(fabs(series->state[i].lane[lane]), least);
    }
    common = smaller(common, 1);
    for (size_t i = 0; i < size; i++)
        series->scales[i].lane[lane] = larger(fabs(series->state[i].lane[lane]), common);
    double h = smaller(reach(series, lane), longest);
    /* The scales of tiny entries shrink with the step, so the two are settled by turns. */
    for (double tried = INFINITY; least < SCALE_TINY && h < tried / 2;) {
        tried = h;
        if (scale_tiny_entries(series, lane, h))
            h = smaller(reach(series, lane), h);
    }
    return h;
}

void taylor_choose_lengths(const Flow *flow, const TaylorSlots *slots, LaneRow *rows, size_t count,
                           LaneRow *lengths)
{
    const Series series = {flow, rows + 1, rows + slots->terms, rows + slots->scales,
                           log(flow->tolerance)};
    for (size_t lane = 0; lane < count; lane++)
        lengths->lane[lane] = choose_length(&series, lane, lengths->lane[lane]);
}
