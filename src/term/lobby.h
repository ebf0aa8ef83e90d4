/* Lets q quit while the screen's first model is still being derived. The terminal is not taken over
 * that early, so that a mistake in the model leaves it untouched. */
#ifndef PENDULA_TERM_LOBBY_H
#define PENDULA_TERM_LOBBY_H

/* Both do nothing without a terminal, and leaving twice is harmless. */
void lobby_enter(void);
void lobby_leave(void);

#endif
