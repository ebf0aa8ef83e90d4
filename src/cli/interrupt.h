/* Ends any job within half a second of Ctrl-C, SIGTERM or a hang-up, and shows that a long one is
 * alive. A job need do nothing for this; what it must not leave behind goes to term/ending.h. */
#ifndef PENDULA_CLI_INTERRUPT_H
#define PENDULA_CLI_INTERRUPT_H

#include <stdbool.h>
#include <stdio.h>

/* Starts the thread that does both. */
void interrupt_supervise(void);

/* For a job that streams its results: from now on it gets a moment to end by itself, on a closed
 * pipe too. */
void interrupt_catch(void);

/* Such a job calls it often. A few times a second it also flushes `output`, and looks whether its
 * reader has gone. */
bool interrupt_pending(FILE *output);

/* Ends the program by the signal that was noted, if any, as the caller's shell expects. */
void interrupt_deliver(void);

#endif
