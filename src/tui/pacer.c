#include "tui/pacer.h"

#include <string.h>

#include "tui/clock.h"

/* A trip this much longer than the shortest has waited in a queue. */
static const double queueing_delay = 0.03;
static const double reply_patience = 1.0;
/* Until then, a slow link cannot be told from a terminal that never replies. */
static const double probation = 2.0, probation_interval = 0.15;

bool pacer_allows(const Pacer *pacer, bool is_urgent, double now)
{
    if (!pacer->has_replied)
        return is_urgent || pacer->unanswered == 0 || now >= pacer->sent[0] + probation ||
               now >= pacer->sent[pacer->unanswered - 1] + probation_interval;
    return !pacer->is_resynchronising && pacer->unanswered <= pacer->extra_window + is_urgent;
}

bool pacer_note_query(Pacer *pacer, double now)
{
    if (pacer->unanswered == PACER_MOST_QUERIES)
        return false;
    pacer->sent[pacer->unanswered++] = now;
    return true;
}

/* Additive increase and multiplicative decrease on delay, as in TCP Vegas. The window never exceeds
 * what an empty link needs for the full frame rate, so small frames cannot build up credit. */
void pacer_note_reply(Pacer *pacer, double now, double frame_interval)
{
    if (pacer->unanswered == 0)
        return;
    double trip = now - pacer->sent[0];
    memmove(pacer->sent, pacer->sent + 1, --pacer->unanswered * sizeof *pacer->sent);
    pacer->shortest_trip = pacer->has_replied ? fmin(pacer->shortest_trip, trip) : trip;
    pacer->longest_trip = fmax(pacer->longest_trip, trip);
    pacer->has_replied = true;
    pacer->last_contact = now;
    pacer->is_resynchronising = pacer->is_resynchronising && pacer->unanswered > 0;

    double useful = fmin(ceil(pacer->shortest_trip / frame_interval), PACER_MOST_QUERIES / 2.0);
    if (trip > pacer->shortest_trip + queueing_delay)
        pacer->extra_window /= 2;
    else
        pacer->extra_window = (size_t)fmin((double)pacer->extra_window + 1, useful);
}

double pacer_resynchronise_time(const Pacer *pacer)
{
    if (!pacer->has_replied || pacer->unanswered == 0)
        return CLOCK_NEVER;
    return fmax(pacer->sent[0], pacer->last_contact) + reply_patience;
}

void pacer_begin_resynchronising(Pacer *pacer, double now)
{
    pacer->is_resynchronising = true;
    pacer->last_contact = now;
}

void pacer_end_resynchronising(Pacer *pacer)
{
    if (pacer->is_resynchronising)
        pacer->unanswered = 0;
    pacer->is_resynchronising = false;
}

double pacer_drain_deadline(const Pacer *pacer, double now)
{
    /* A full screen takes about 1.5 s on the slowest link worth using. */
    const double least_wait = 1.5, longest_wait = 10;
    if (!pacer->has_replied)
        return pacer->sent[0] + reply_patience;
    return now + fmin(least_wait + 2 * pacer->longest_trip, longest_wait);
}
