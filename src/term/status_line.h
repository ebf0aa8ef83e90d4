/* One line on standard error, if that is a terminal, which is redrawn in place while a job runs.
 * Any thread may use it. */
#ifndef PENDULA_TERM_STATUS_LINE_H
#define PENDULA_TERM_STATUS_LINE_H

#include <stdbool.h>

/* `text` is ASCII. Nothing is drawn from the background, or over a full-screen program. */
void status_line_show(const char *text);

/* Shows `text` only if the line has been neither shown nor erased for `quiet` seconds. Returns
 * false once the line is closed. */
bool status_line_fill_silence(const char *text, double quiet);

/* Call it before anything else is written to the terminal. */
void status_line_erase(void);
/* Erases it for good. */
void status_line_close(void);

#endif
