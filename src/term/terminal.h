/* The terminal for the length of a session: taking it over, waiting on it, pacing what it is sent,
 * and giving it back clean however the session ends. */
#ifndef PENDULA_TERM_TERMINAL_H
#define PENDULA_TERM_TERMINAL_H

#include "term/charset.h"
#include "term/decoder.h"
#include "term/display.h"

typedef struct Terminal Terminal;

/* What ended a wait. */
typedef struct {
    Events events;     /* keys, pasted text and the mouse */
    bool needs_frame;  /* after a resize or a resume */
    bool was_stopped;  /* the time since the last wait does not count */
    bool must_suspend; /* see terminal_suspend */
    bool has_ended;    /* by a signal, or because the link has gone */
} WaitResult;

/* While work keeps the caller from terminal_wait, a thread of the terminal's own keeps the keys for
 * it, and says on screen that it is busy. If asked to end meanwhile, by a signal, a hang-up or a
 * key, it waits a moment for the work, gives the terminal back, and calls `leave`. */
typedef struct {
    /* `is_last` if no other key has followed; `is_prompted` if it was typed during a stall that has
     * been announced. */
    bool (*quits)(const void *context, Key key, bool is_last, bool is_prompted);
    void (*leave)(void *context, int signal_number); /* 0 for no signal; it must not return */
    void *context;
} StallPolicy;

/* Fails, pointing to `pendula run`, unless both input and output are a terminal. */
bool terminal_check(Error *error);

Terminal *terminal_open(bool use_mouse, double frame_interval, const Palette *palette,
                        StallPolicy policy, Error *error);
/* Returns the signal that ended the session, or 0. */
int terminal_close(Terminal *terminal);

Charset terminal_charset(const Terminal *terminal);
Rect terminal_area(const Terminal *terminal);

/* Sleeps until the deadline, input, a signal, or until `other` (a descriptor, or -1) is readable.
 * While `wants_frame`, it also wakes when terminal_is_ready may have come true. */
void terminal_wait(Terminal *terminal, double deadline, int other, bool wants_frame,
                   WaitResult *result);

/* False while earlier frames are still on their way. An urgent frame shows the effect of a key. */
bool terminal_is_ready(Terminal *terminal, bool is_urgent);
/* On a slow link it sends a large frame only in part, so that a key need not wait for the whole.
 * Show the frame again to send more of it. */
SentFrame terminal_show(Terminal *terminal, const Surface *frame);

void terminal_repaint(Terminal *terminal);
/* Returns to the shell until the job is continued. */
void terminal_suspend(Terminal *terminal, bool whole_job);

#endif
