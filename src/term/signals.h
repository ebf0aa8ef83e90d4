/* Signals, turned into something that poll() can wait for. */
#ifndef PENDULA_TERM_SIGNALS_H
#define PENDULA_TERM_SIGNALS_H

#include "base/error.h"

typedef struct {
    bool resized, suspend, continued;
    int ending; /* the signal that asks the program to end, or 0 */
} Signals;

/* Call it before ncurses starts, whose own handlers would leave mouse reporting on. `on_crash` runs
 * inside the handler of a fatal signal. */
bool signals_catch(void (*on_crash)(void), Error *error);
void signals_restore(void);

/* Readable while signals wait to be taken. */
int signals_descriptor(void);
Signals signals_take(void);

/* Stops this process, or its whole job as the terminal's Ctrl-Z would, until it is continued. */
void signals_suspend(bool whole_job);

#endif
