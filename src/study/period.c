#include "study/period.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A cycle has a rise and a fall at least, and must be seen twice. One that changes needs a third
 * sighting, since chaos often passes for it that long. */
enum { MIN_SWINGS = 4, MIN_CHANGING_SWINGS = 6, MAX_SWINGS = 4096 };

/* A smaller retreat is no turn: as shares of the signal's range, and of its size. */
static const double RESOLUTION = 1e-6, ROUNDING = 1e-11;
/* Cycles of some number of swings count if they match this much better than any shorter ones. */
static const double CONTRAST = 1e-3;
/* A dying oscillation is timed before it has shrunk further than this, while its digits last. */
static const double FAINTEST = 1e-3;
/* If its cycle changes by a larger share in a swing, as a bouncing ball's does, it has none. */
static const double MAX_CHANGE = 0.03;

typedef struct {
    double time, size;
} Swing;

typedef struct {
    double time, value;
} Turn;

struct SwingRecord {
    bool has_begun, has_turned;
    double now, low, high;
    double direction;    /* 1 or -1, or 0 until the signal has moved */
    Turn turn, furthest; /* the latest turning point, and what may prove to be the next */
    /* The integrals of the signal less each of those values, up to and after the furthest. */
    double area, area_after;
    double first_turn, first_cycle; /* its time, and the time from it to the next but one */
    size_t count;
    Swing kept[MAX_SWINGS];
};

SwingRecord *swings_create(void)
{
    return calloc(1, sizeof(SwingRecord));
}

void swings_destroy(SwingRecord *swings)
{
    free(swings);
}

double swings_range(const SwingRecord *swings)
{
    return swings->high - swings->low;
}

/* The first swing began before the record did, and is not kept. */
static void end_swing(SwingRecord *swings)
{
    if (swings->count == MAX_SWINGS) {
        swings->count /= 2;
        memmove(swings->kept, swings->kept + swings->count, swings->count * sizeof(Swing));
    }
    const double change = swings->furthest.value - swings->turn.value;
    if (swings->has_turned)
        swings->kept[swings->count++] =
            (Swing){swings->furthest.time - swings->area / change, fabs(change)};
    else
        swings->first_turn = swings->furthest.time;
    if (swings->count == 2)
        swings->first_cycle = swings->furthest.time - swings->first_turn;
    swings->has_turned = swings->direction != 0;
    swings->turn = swings->furthest;
    swings->area = 0;
}

void swings_add(SwingRecord *swings, double time, double value, double mean)
{
    if (!swings->has_begun) {
        swings->has_begun = true;
        swings->now = time;
        swings->low = swings->high = value;
        swings->turn = swings->furthest = (Turn){time, value};
    }
    swings->area_after += (mean - swings->furthest.value) * (time - swings->now);
    swings->now = time;
    swings->low = fmin(swings->low, value);
    swings->high = fmax(swings->high, value);
    const double change = value - swings->furthest.value;
    if (!(change * swings->direction > 0)) {
        if (fabs(change) <= RESOLUTION * swings_range(swings) + ROUNDING * fabs(value))
            return;
        end_swing(swings);
        swings->direction = copysign(1, change);
    }
    swings->area += swings->area_after +
                    (swings->furthest.value - swings->turn.value) * (time - swings->furthest.time);
    swings->area_after = 0;
    swings->furthest = (Turn){time, value};
}

/* `length` swings, of which `last` is the last. The one before them must exist. */
typedef struct {
    const Swing *last;
    size_t length;
} Cycle;

static double time_since(const Swing *swing, size_t length)
{
    return swing->time - (swing - length)->time;
}

/* The largest swing is the best timed. Of two that are alike, the later is taken. */
static const Swing *largest_swing(Cycle cycle)
{
    const Swing *largest = cycle.last;
    for (size_t i = 1; i < cycle.length; i++)
        if ((cycle.last - i)->size > 2 * largest->size)
            largest = cycle.last - i;
    return largest;
}

static double duration_of(Cycle cycle)
{
    return time_since(largest_swing(cycle), cycle.length);
}

/* How far the last `count` swings are from those a cycle earlier, in time and in size, as shares of
 * the cycle's. It stops once that exceeds `enough`. */
static double mismatch(Cycle cycle, size_t count, bool sizes_count, double enough)
{
    const double size = largest_swing(cycle)->size, duration = duration_of(cycle);
    double worst = 0;
    for (size_t i = 0; i < count && worst <= enough; i++) {
        const Swing *swing = cycle.last - i;
        const double lateness = time_since(swing, cycle.length) / duration - 1;
        worst = fmax(worst, fabs(lateness) * fmin(swing->size / size, 1));
        if (sizes_count)
            worst = fmax(worst, fabs(swing->size - (swing - cycle.length)->size) / size);
    }
    return worst;
}

/* The last quarter of the swings must repeat, since chaos may follow a cycle for a little while.
 * The contrast keeps a transient that alternates from passing for a doubled period. */
static Cycle find_repeat(const SwingRecord *swings)
{
    Cycle found = {swings->kept + swings->count - 1, 0};
    double best = 1;
    for (size_t length = 2; 2 * length <= swings->count && best > RESOLUTION; length += 2) {
        const size_t count = length > swings->count / 4 ? length : swings->count / 4;
        const double miss = mismatch((Cycle){found.last, length}, count, true, best);
        if (miss <= CONTRAST * best)
            found.length = length;
        best = fmin(best, miss);
    }
    return found;
}

/* Every swing must be smaller than the one before it, or every one larger. */
static Cycle find_steady_change(const SwingRecord *swings)
{
    const Swing *kept = swings->kept;
    const bool grows = kept[1].size > kept[0].size;
    size_t last = MIN_SWINGS - 1;
    for (size_t i = 2; i < swings->count; i++) {
        if ((kept[i].size > kept[i - 1].size) != grows)
            return (Cycle){0};
        if (i > last && kept[i].size >= FAINTEST * kept[0].size)
            last = i;
    }
    return (Cycle){kept + last, 2};
}

static double lack_swings(const SwingRecord *swings, Text *remark)
{
    if (swings->direction == 0)
        text_append(remark, "is constant");
    else if (!swings->has_turned)
        text_append(remark, "never turns back");
    else
        text_append(remark, "swings too few times; raise --time to hold four cycles");
    return NAN;
}

/* Too few swings to compare cycles may still be one cycle, if each spans the signal's whole range
 * and nothing else that was seen disagrees. */
static bool holds_one_cycle(const SwingRecord *swings)
{
    bool holds = swings->count >= 2 && swings->now - swings->turn.time < swings->first_cycle;
    for (size_t i = 0; i < swings->count; i++)
        holds &= swings->kept[i].size >= (1 - RESOLUTION) * swings_range(swings);
    if (swings->count > 2)
        holds &= fabs(time_since(swings->kept + 2, 2) / swings->first_cycle - 1) <= RESOLUTION;
    return holds;
}

double swings_period(const SwingRecord *swings, Text *remark)
{
    if (swings->count < MIN_SWINGS && holds_one_cycle(swings)) {
        text_append(remark, "is timed over one cycle only; raise --time to see that it repeats");
        return swings->first_cycle;
    }
    if (swings->count < MIN_SWINGS)
        return lack_swings(swings, remark);
    Cycle cycle = find_repeat(swings);
    const bool repeats = cycle.length > 0;
    if (repeats && swings->now - cycle.last->time > 2 * duration_of(cycle)) {
        text_format(remark, "stops repeating at about t = %.3g", swings->turn.time);
        return NAN;
    }
    if (!repeats)
        cycle = find_steady_change(swings);
    const double change = cycle.length ? mismatch(cycle, cycle.length, false, INFINITY) : INFINITY;
    if (!(change <= MAX_CHANGE)) {
        text_append(remark, "does not repeat: it is chaotic or quasiperiodic, or has not settled "
                            "(see --time and --from)");
        return NAN;
    }
    if (!repeats && change > RESOLUTION && swings->count < MIN_CHANGING_SWINGS)
        return lack_swings(swings, remark);
    if (change > RESOLUTION)
        text_format(remark,
                    "has a period that still changes, by about %.1g s a swing; this is its "
                    "cycle at t = %.3g",
                    change * duration_of(cycle), cycle.last->time);
    return duration_of(cycle);
}
