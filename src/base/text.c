#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

bool text_reserve(Text *text, size_t extra)
{
    char *data = array_reserve(text->data, &text->capacity, text->length + extra + 1, 1);
    if (data)
        text->data = data;
    else
        text->failed = true;
    return data != NULL;
}

void text_append_span(Text *text, const char *bytes, size_t length)
{
    if (!text_reserve(text, length))
        return;
    if (length)
        memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_append(Text *text, const char *string)
{
    text_append_span(text, string, strlen(string));
}

void text_format_list(Text *text, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    const int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0 || !text_reserve(text, (size_t)length)) {
        text->failed = true;
        return;
    }
    vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
    text->length += (size_t)length;
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text)
{
    return text->data ? text->data : "";
}

void text_drop_start(Text *text, size_t length)
{
    text->length -= length;
    if (text->data)
        memmove(text->data, text->data + length, text->length + 1);
}

void text_clear(Text *text)
{
    text->length = 0;
    if (text->data)
        text->data[0] = '\0';
}

void text_free(Text *text)
{
    free(text->data);
    *text = (Text){0};
}

bool text_read_file(Text *text, const char *path, size_t limit, Error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return error_set(error, ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
    char block[4096];
    size_t total = 0, count = 0;
    do {
        count = fread(block, 1, sizeof block, file);
        total += count;
        text_append_span(text, block, count);
    } while (count == sizeof block && total <= limit);
    const int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause)
        return error_set(error, ERROR_INPUT, "cannot read %s: %s", path, strerror(cause));
    if (total > limit)
        return error_set(error, ERROR_INPUT, "%s is too large: the limit is %zu bytes", path,
                         limit);
    return !text->failed || error_no_memory(error);
}
