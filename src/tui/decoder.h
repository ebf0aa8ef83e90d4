/* Bytes from the terminal to events. The only user of libtermkey. */
#ifndef PENDULA_TUI_DECODER_H
#define PENDULA_TUI_DECODER_H

#include <stddef.h>

#include "base/error.h"
#include "tui/event.h"

/* Each byte yields at most one event, and one more may have been pending. */
enum { DECODER_MOST_BYTES = 1024, DECODER_MOST_EVENTS = DECODER_MOST_BYTES + 1 };

typedef struct {
    Event items[DECODER_MOST_EVENTS];
    size_t count;
} Events;

typedef struct Decoder Decoder;

typedef bool KeyTest(Key key);

/* `is_command` helps to tell a run of commands from text that a terminal pastes without marks. */
Decoder *decoder_create(KeyTest *is_command, Error *error);
void decoder_destroy(Decoder *decoder);

/* Replaces `events` by those in the bytes of one read. With no bytes, it settles what has waited
 * past the deadline. Pasted text yields no keys, and neither does a read that holds junk. */
void decoder_read(Decoder *decoder, const char *bytes, size_t length, double now, Events *events);

double decoder_deadline(const Decoder *decoder);

#endif
