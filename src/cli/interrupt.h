/* Lets a job end tidily on Ctrl-C, SIGTERM, a hang-up or a closed pipe. */
#ifndef PENDULA_CLI_INTERRUPT_H
#define PENDULA_CLI_INTERRUPT_H

#include <stdbool.h>
#include <stdio.h>

/* From now on the first such signal is only noted; a second one ends the program. */
void interrupt_catch(void);

/* Call it often. A few times a second it also flushes `output`, and looks whether its reader has
 * gone. */
bool interrupt_pending(FILE *output);

/* Ends the program by the signal that was noted, if any, as the caller's shell expects. */
void interrupt_deliver(void);

#endif
