/* A growing string. A zeroed Text is empty and ready. */
#ifndef PENDULA_BASE_TEXT_H
#define PENDULA_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef struct {
    char *data; /* terminated, or NULL while empty */
    size_t length;
    size_t capacity;
    bool failed; /* stays set once memory has run out */
} Text;

/* Makes room for `extra` more bytes and a terminator, for a caller that writes them in place. */
bool text_reserve(Text *text, size_t extra);
void text_append(Text *text, const char *string);
void text_append_span(Text *text, const char *bytes, size_t length);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_format_list(Text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
const char *text_string(const Text *text); /* never NULL */
/* Takes away its first bytes, of which it must have so many. */
void text_drop_start(Text *text, size_t length);
void text_clear(Text *text);
void text_free(Text *text);

/* Appends a whole file. One of more than `limit` bytes is refused. */
bool text_read_file(Text *text, const char *path, size_t limit, Error *error);

#endif
