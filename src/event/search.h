/* Finds the first place in a step where one of several functions falls below zero, however briefly
 * and however long the step. A dip no deeper than the function's rounding error is no event.
 *
 * The search goes a stretch at a time, so that it need not run ahead of its reader. The stretches
 * depend on the step and on the starting `reach` alone. */
#ifndef PENDULA_EVENT_SEARCH_H
#define PENDULA_EVENT_SEARCH_H

#include "event/event_functions.h"

typedef struct {
    bool rising; /* looks for a rise above zero instead */
    /* A function that starts at zero and falls has its event at once. Otherwise it first falls by
     * its tolerance, so that an event that changes nothing still makes progress. */
    bool eager;
    double tolerance_factor; /* the tolerance is the rounding times one more than this; usually 0 */
    double position;         /* no event lies before it; 1 once the step is searched */
    double reach;            /* seconds to try in the next stretch; 0 for the whole step */
    double finest;           /* the fraction of the step below which a stretch is sampled instead */
    /* If given, the largest tolerance_factor that a function may have. */
    double (*most_factor)(const void *context, size_t index);
    const void *context;

    bool found;   /* at `position`, on the far side of zero */
    size_t index; /* of the function */
    bool jumped;  /* it leapt across zero, or was already past it */
} EventSearch;

/* Starts again from `position`, and keeps the settings and the reach. */
void event_search_start(EventSearch *search, double position);

static inline bool event_search_done(const EventSearch *search)
{
    return search->found || search->position >= 1;
}

void event_search_stretch(EventSearch *search, EventFunctions *functions, const EventStep *step);

/* If a finished search found nothing, takes a function that is heading across zero at the step's
 * end, and is there to within rounding, as crossing at the end and not just after it. */
void event_search_take_end(EventSearch *search, EventFunctions *functions, const EventStep *step);

#endif
