#include "sweep/taylor_length.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "ode/accuracy.h"

/* So many lanes are worked on at once. */
enum { GROUP = 8 };

typedef struct {
    const Flow *flow;
    const LaneRow *state, *terms;
    LaneRow *scales;
    double log_tolerance, per_order, per_previous_order;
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

/* The bits of a double are nearly its logarithm, and a parabola makes up most of the rest. These
 * two give a step to within about 1%, for a fraction of what the exact functions cost. */
static double rough_log2(double x)
{
    int64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return (double)bits * 0x1p-52 - 1023;
}

/* For x within 1000 of zero. */
static double rough_exp2(double x)
{
    const double biased = x + 1023, fraction = biased - (double)(int)biased;
    const int64_t bits = (int64_t)((biased - 0.3431 * fraction * (1 - fraction)) * 0x1p52);
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* Where the terms of the last two orders reach the tolerance, with a margin. Each comes as its
 * largest share of an entry's scale. */
static double reach_of(const Series *series, double last, double previous)
{
    return TAYLOR_SAFETY *
           rough_exp2(smaller((series->log_tolerance - rough_log2(last)) * series->per_order,
                              (series->log_tolerance - rough_log2(previous)) *
                                  series->per_previous_order));
}

/* Of neighbouring lanes. Given a constant count, compilers make vector code of the inner loop. */
static inline void find_reaches(const Series *series, size_t first, size_t count, double *reaches)
{
    const size_t size = series->flow->size;
    const LaneRow *last = series->terms + (series->flow->order - 1) * size, *previous = last - size;
    double lasts[GROUP], previouses[GROUP];
    for (size_t k = 0; k < count; k++)
        lasts[k] = previouses[k] = DBL_MIN;
    for (size_t i = 0; i < size; i++) {
        for (size_t k = 0; k < count; k++) {
            const double weight = 1 / series->scales[i].lane[first + k];
            lasts[k] = larger(fabs(last[i].lane[first + k]) * weight, lasts[k]);
            previouses[k] = larger(fabs(previous[i].lane[first + k]) * weight, previouses[k]);
        }
    }
    for (size_t k = 0; k < count; k++)
        reaches[k] = reach_of(series, lasts[k], previouses[k]);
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

/* The scales of tiny entries shrink with the step, so the two are settled by turns. */
static double shorten_for_tiny(const Series *series, size_t lane, double h)
{
    for (double tried = INFINITY, reach; h < tried / 2 && scale_tiny_entries(series, lane, h);) {
        tried = h;
        find_reaches(series, lane, 1, &reach);
        h = smaller(reach, h);
    }
    return h;
}

static void choose_group(const Series *series, size_t first, size_t count, double *lengths)
{
    const size_t size = series->flow->size;
    double common[GROUP], least[GROUP], reaches[GROUP];
    for (size_t k = 0; k < GROUP; k++)
        common[k] = least[k] = SCALE_TINY;
    for (size_t i = 0; i < size; i++) {
        for (size_t k = 0; k < GROUP; k++) {
            common[k] = larger(fabs(series->state[i].lane[first + k]), common[k]);
            least[k] = smaller(fabs(series->state[i].lane[first + k]), least[k]);
        }
    }
    for (size_t k = 0; k < GROUP; k++)
        common[k] = smaller(common[k], 1);
    for (size_t i = 0; i < size; i++) {
        double scales[GROUP];
        for (size_t k = 0; k < GROUP; k++)
            scales[k] = larger(fabs(series->state[i].lane[first + k]), common[k]);
        memcpy(series->scales[i].lane + first, scales, sizeof scales);
    }
    find_reaches(series, first, GROUP, reaches);
    for (size_t k = 0; k < count; k++) {
        const double h = smaller(reaches[k], lengths[k]);
        lengths[k] = least[k] < SCALE_TINY ? shorten_for_tiny(series, first + k, h) : h;
    }
}

void taylor_choose_lengths(const Flow *flow, const TaylorSlots *slots, LaneRow *rows, size_t count,
                           LaneRow *lengths)
{
    const Series series = {flow,
                           rows + 1,
                           rows + slots->terms,
                           rows + slots->scales,
                           .log_tolerance = rough_log2(flow->tolerance),
                           .per_order = 1 / (double)flow->order,
                           .per_previous_order = 1 / (double)(flow->order - 1)};
    for (size_t first = 0; first < count; first += GROUP)
        choose_group(&series, first, count - first < GROUP ? count - first : GROUP,
                     lengths->lane + first);
}
