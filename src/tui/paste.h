/* Telling text that a terminal pastes without marks from keys that merely arrive together. */
#ifndef PENDULA_TUI_PASTE_H
#define PENDULA_TUI_PASTE_H

#include "term/input.h"

/* A zeroed PasteGuard is ready. */
typedef struct {
    double until; /* a paste spans several reads, so it lasts until the line has been quiet */
} PasteGuard;

/* Whether an event of this read is pasted text, and must not act as a key. Ask in order, and only
 * while the prompt is closed: what an open prompt takes is never held back. */
bool paste_guard_stops(PasteGuard *guard, const Events *events, size_t index, double now);

#endif
