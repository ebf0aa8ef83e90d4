/* Errors that show the line at fault, with a caret. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "base/utf8.h"
#include "lang/description.h"

/* A longer line is shown only around the fault, so that the message always fits. */
enum { EXCERPT_WIDTH = 100, EXCERPT_BEFORE = 60, MESSAGE_SIZE = 400 };

static const char *find_line(const char *text, unsigned line)
{
    for (; line > 1 && strchr(text, '\n'); line--)
        text = strchr(text, '\n') + 1;
    return text;
}

static void append_excerpt(Text *excerpt, const char *line, unsigned column)
{
    size_t length = strcspn(line, "\n");
    unsigned first = column > EXCERPT_WIDTH - 10 ? column - EXCERPT_BEFORE : 1;
    text_append(excerpt, first > 1 ? "\n    ..." : "\n    ");
    size_t at = 0;
    for (unsigned i = 1; at < length && i < first + EXCERPT_WIDTH; i++) {
        uint32_t code;
        size_t size = utf8_decode(line + at, length - at, &code);
        if (i >= first)
            text_append_span(excerpt, code == '\t' ? " " : line + at, size);
        at += size;
    }
    int indent = (int)(column - first) + (first > 1 ? 3 : 0);
    text_format(excerpt, "%s\n    %*s^", at < length ? "..." : "", indent, "");
}

void description_error(const Description *description, Position position, Error *error,
                       const char *format, ...)
{
    const ModelSource *source = &description->source;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    const char *file = source->path ? source->path : source->name;
    if (position.line == 0) {
        error_format(error, ERROR_INPUT, "%s: %s", file, message);
        return;
    }
    Text excerpt = {0};
    append_excerpt(&excerpt, find_line(source->text, position.line),
                   position.column ? position.column : 1);
    error_format(error, ERROR_INPUT, "%s:%u:%u: %s%s", file, position.line, position.column,
                 message, text_string(&excerpt));
    text_free(&excerpt);
}
