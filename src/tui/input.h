/* Bytes from the terminal to events. The only user of libtermkey. */
#ifndef PENDULA_TUI_INPUT_H
#define PENDULA_TUI_INPUT_H

#include <stddef.h>

#include "base/error.h"
#include "tui/event.h"

/* Each byte yields at most one event, and one more may have been pending. */
enum { INPUT_MOST_BYTES = 1024, INPUT_MOST_EVENTS = INPUT_MOST_BYTES + 1 };

typedef struct {
    Event items[INPUT_MOST_EVENTS];
    size_t count;
} Events;

typedef struct Input Input;

Input *input_create(Error *error);
void input_destroy(Input *input);

/* Replaces `events` by those in the bytes of one read. With no bytes, it settles what has waited
 * past the deadline. Pasted text yields no keys, and neither does a read that holds junk. */
void input_decode(Input *input, const char *bytes, size_t length, double now, Events *events);

double input_deadline(const Input *input);

#endif
