/* Bytes from the terminal to events. The only user of libtermkey. */
#ifndef PENDULA_TERM_DECODER_H
#define PENDULA_TERM_DECODER_H

#include "base/error.h"
#include "term/input.h"

/* Each byte yields at most one event, and one more may have been pending. */
enum { DECODER_MAX_BYTES = MAX_EVENTS - 1 };

typedef struct Decoder Decoder;

Decoder *decoder_create(Error *error);
void decoder_destroy(Decoder *decoder);

/* Replaces `events` by those in the bytes of one read. With no bytes, it settles what has waited
 * past the deadline. A marked paste yields no keys, and neither does a read that holds junk. */
void decoder_read(Decoder *decoder, const char *bytes, size_t length, double now, Events *events);

double decoder_deadline(const Decoder *decoder);

#endif
