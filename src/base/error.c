#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/utf8.h"

void error_format(Error *error, ErrorKind kind, const char *format, ...)
{
    /* The arguments may point into the old message. */
    char message[ERROR_MESSAGE_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    utf8_make_printable(message);
    memcpy(error->message, message, sizeof message);
    error->kind = kind;
}

void error_format_prefix(Error *error, const char *format, ...)
{
    char prefix[ERROR_MESSAGE_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    error_format(error, error->kind, "%s%s", prefix, error->message);
}

void error_format_time(Error *error, double time)
{
    error_format_prefix(error, "at t = %s: ", number_rounded(time, 10).text);
}

bool error_is_no_memory(const Error *error)
{
    return strstr(error->message, ERROR_NO_MEMORY) != NULL;
}
