/* Keeps the picture from queueing up on a slow link.
 *
 * ssh buffers megabytes, so writing never blocks. Instead each frame ends with a query, and the
 * terminal's replies tell how many frames are still on their way. A zeroed Pacer is ready. */
#ifndef PENDULA_TERM_PACER_H
#define PENDULA_TERM_PACER_H

#include <stdbool.h>
#include <stddef.h>

enum { PACER_MAX_QUERIES = 64 };

typedef struct {
    double time;
    size_t bytes; /* since the query before */
} Query;

typedef struct {
    Query sent[PACER_MAX_QUERIES]; /* those unanswered, oldest first */
    size_t unanswered;
    size_t extra_window; /* frames that may be on their way, beyond the first */
    bool has_replied;
    double shortest_trip, longest_trip;
    double bytes_per_second; /* 0 until it has been measured */
    double last_contact;     /* the latest reply, or attempt to resynchronise */
    bool is_resynchronising;
    size_t doubtful; /* of those unanswered, how many were sent before that attempt */
} Pacer;

/* An urgent frame shows the effect of a key. Before the first reply frames go out sparingly, and if
 * none comes within half a second they are no longer held back. */
bool pacer_allows(const Pacer *pacer, bool is_urgent, double now);

/* How much to send before the next query. It is SIZE_MAX unless the link is known to be slow. */
size_t pacer_byte_limit(const Pacer *pacer);

/* Counts a query about to be sent. False if too many went unanswered to send another. */
bool pacer_note_query(Pacer *pacer, double now, size_t bytes_before);
void pacer_note_reply(Pacer *pacer, double now, double frame_interval);

/* A reply can be lost among junk, which looks just like a stalled link. To tell them apart, send a
 * query of another kind at this time: when its reply comes, no earlier one is still due. */
double pacer_resynchronise_time(const Pacer *pacer);
void pacer_begin_resynchronising(Pacer *pacer, double now);
void pacer_end_resynchronising(Pacer *pacer);

/* How long to wait for the last replies before leaving, so that they do not land in the shell.
 * Ask again after each. In a hurry, a link that is not known to be slow gets only a moment. */
double pacer_drain_deadline(const Pacer *pacer, double since, bool in_hurry);

#endif
