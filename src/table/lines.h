/* The lines of a text file of any size, with LF, CRLF or CR endings, in UTF-8 or UTF-16.
 *
 * A pipe is first copied to a temporary file, so that every input can be read twice. A file that is
 * still growing is read as it was when opened. */
#ifndef PENDULA_TABLE_LINES_H
#define PENDULA_TABLE_LINES_H

#include <stdint.h>

#include "base/text.h"

typedef struct {
    int64_t offset;
    uint64_t line; /* how many lie before it */
} LinePlace;

typedef struct {
    Text name; /* for messages */
    int file;
    int64_t size;
    char *buffer;
    size_t capacity, filled;
    int64_t buffer_offset;
    LinePlace first, next;

    /* The latest line, without its ending and not terminated. Its number is `next.line`. */
    const char *text;
    size_t length;
    bool is_whole; /* it had an ending */
    LinePlace place;
} Lines;

typedef enum { LINES_READ, LINES_END, LINES_FAILED } LinesStatus;

/* "-" is standard input. Close the lines even if this fails. */
bool lines_open(Lines *lines, const char *path, Error *error);
void lines_close(Lines *lines);

/* To go elsewhere, first assign an earlier place to `next`. */
LinesStatus lines_read(Lines *lines, Error *error);

/* Puts the file's name and the latest line's number before the message. */
#define lines_blame(lines, error)                                                                  \
    error_prefix(error, "%s, line %llu: ", text_string(&(lines)->name),                            \
                 (unsigned long long)(lines)->next.line)
#define lines_refuse(lines, error, ...)                                                            \
    (error_format(error, ERROR_INPUT, __VA_ARGS__), lines_blame(lines, error))

#endif
