#include "ode/pivots.h"

#include <math.h>

#include "ode/accuracy.h"

/* At this share of a pivot's largest value, half the digits are lost. */
#define VANISHED_PIVOT 1e-8
/* Motion that settles onto a pole does no harm. Motion that passes one changes the pivot this many
 * times faster than the longest step could follow. */
#define PASSING_RATE 100.0

void pivots_follow(Stepper *stepper)
{
    StepHistory *history = &stepper->history;
    const double h = *stepper->end.time - *stepper->start.time;
    history->longest_step = h > history->longest_step ? h : history->longest_step;
    for (size_t i = 0; i < stepper->pivot_count; i++) {
        const double before = stepper->start.results[stepper->size + i];
        const double after = stepper->end.results[stepper->size + i];
        double *largest = &history->largest_pivots[i];
        *largest = before > *largest ? before : *largest;
        if (after < VANISHED_PIVOT * *largest && !history->pole.is_seen &&
            fabs(log(after / before)) * history->longest_step > PASSING_RATE * h) {
            history->pole = (PolePassage){true, *stepper->end.time, i, after / *largest};
        }
    }
}

bool pivots_blame(const Stepper *stepper, size_t *pivot)
{
    for (*pivot = 0; *pivot < stepper->pivot_count; ++*pivot)
        if (stepper->start.results[stepper->size + *pivot] <
            SUSPECT_PIVOT * stepper->history.largest_pivots[*pivot])
            return true;
    return false;
}
