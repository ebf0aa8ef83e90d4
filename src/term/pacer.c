#include "term/pacer.h"

#include <stdint.h>
#include <string.h>

#include "base/clock.h"

/* A trip this much longer than the shortest has waited in a queue. */
static const double queueing_delay = 0.03;
static const double reply_patience = 1.0;
/* The first query goes ahead of any frame, so even a slow link answers it within this time. */
static const double probation = 0.5, probation_interval = 0.15;

bool pacer_allows(const Pacer *pacer, bool is_urgent, double now)
{
    if (!pacer->has_replied)
        return is_urgent || pacer->unanswered == 0 || now >= pacer->sent[0].time + probation ||
               now >= pacer->sent[pacer->unanswered - 1].time + probation_interval;
    return !pacer->is_resynchronising && pacer->unanswered <= pacer->extra_window + is_urgent;
}

size_t pacer_byte_limit(const Pacer *pacer)
{
    const double slow_link = 20000, longest_wait = 0.06, least_bytes = 300;
    if (pacer->bytes_per_second == 0 || pacer->bytes_per_second > slow_link)
        return SIZE_MAX;
    return (size_t)fmax(pacer->bytes_per_second * longest_wait, least_bytes);
}

bool pacer_note_query(Pacer *pacer, double now, size_t bytes_before)
{
    if (pacer->unanswered == PACER_MAX_QUERIES)
        return false;
    pacer->sent[pacer->unanswered++] = (Query){now, bytes_before};
    return true;
}

/* A queue or a busy machine makes a link look slower, never faster, so the estimate falls
 * only gradually. */
static void measure_rate(Pacer *pacer, Query query, double now)
{
    const double least_bytes = 250, least_time = 1e-3, decay = 0.8;
    double service_time = now - query.time - pacer->shortest_trip;
    if (pacer->has_replied && !pacer->is_resynchronising && (double)query.bytes >= least_bytes)
        pacer->bytes_per_second = fmax((double)query.bytes / fmax(service_time, least_time),
                                       decay * pacer->bytes_per_second);
}

/* Additive increase and multiplicative decrease on delay, as in TCP Vegas. The window never exceeds
 * what an empty link needs for the full frame rate, so small frames cannot build up credit. */
void pacer_note_reply(Pacer *pacer, double now, double frame_interval)
{
    if (pacer->unanswered == 0)
        return;
    double trip = now - pacer->sent[0].time;
    measure_rate(pacer, pacer->sent[0], now);
    memmove(pacer->sent, pacer->sent + 1, --pacer->unanswered * sizeof *pacer->sent);
    pacer->shortest_trip = pacer->has_replied ? fmin(pacer->shortest_trip, trip) : trip;
    pacer->longest_trip = fmax(pacer->longest_trip, trip);
    pacer->has_replied = true;
    pacer->last_contact = now;
    pacer->doubtful -= pacer->doubtful > 0;
    pacer->is_resynchronising = pacer->is_resynchronising && pacer->doubtful > 0;

    double useful = fmin(ceil(pacer->shortest_trip / frame_interval), PACER_MAX_QUERIES / 2.0);
    if (trip > pacer->shortest_trip + queueing_delay)
        pacer->extra_window /= 2;
    else
        pacer->extra_window = (size_t)fmin((double)pacer->extra_window + 1, useful);
}

double pacer_resynchronise_time(const Pacer *pacer)
{
    if (!pacer->has_replied || pacer->unanswered == 0)
        return CLOCK_NEVER;
    return fmax(pacer->sent[0].time, pacer->last_contact) + reply_patience;
}

void pacer_begin_resynchronising(Pacer *pacer, double now)
{
    pacer->is_resynchronising = true;
    pacer->doubtful = pacer->unanswered;
    pacer->last_contact = now;
}

void pacer_end_resynchronising(Pacer *pacer)
{
    pacer->unanswered -= pacer->doubtful;
    memmove(pacer->sent, pacer->sent + pacer->doubtful, pacer->unanswered * sizeof *pacer->sent);
    pacer->doubtful = 0;
    pacer->is_resynchronising = false;
}

double pacer_drain_deadline(const Pacer *pacer, double since, bool in_hurry)
{
    /* The slowest link worth using carries 1,200 bytes a second; a frame's size is an estimate. */
    const double moment = 0.1, least_wait = 1.5, longest_wait = 20, least_rate = 600;
    const bool is_slow = pacer_byte_limit(pacer) < SIZE_MAX || pacer->shortest_trip > moment / 2;
    if (in_hurry && !is_slow)
        return since + moment;
    if (!pacer->has_replied)
        return pacer->sent[0].time + reply_patience;
    const double transit = (double)pacer->sent[0].bytes / least_rate + 2 * pacer->longest_trip;
    return fmax(since, pacer->last_contact) + fmin(least_wait + transit, longest_wait);
}
