/* Failures as values. A function that can fail returns false or NULL and fills in an Error. */
#ifndef PENDULA_BASE_ERROR_H
#define PENDULA_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* The values are the program's exit statuses. */
typedef enum { ERROR_NONE = 0, ERROR_FAILED = 1, ERROR_INPUT = 2 } ErrorKind;

enum { ERROR_MESSAGE_SIZE = 1024 };

/* The message has no final newline, and no control characters but newlines. */
typedef struct {
    ErrorKind kind;
    char message[ERROR_MESSAGE_SIZE];
} Error;

void error_format(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3);
void error_format_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);
/* Puts a simulated time before the message. */
void error_format_time(Error *error, double time);
/* Whether error_no_memory made it, whatever has been put before its message since. */
bool error_is_no_memory(const Error *error);

/* Macros, so that static analysis sees that `return error_set(...)` returns false. */
static inline bool error_result(void)
{
    return false;
}
#define error_set(...) (error_format(__VA_ARGS__), error_result())
#define error_prefix(...) (error_format_prefix(__VA_ARGS__), error_result())
#define error_at_time(error, time) (error_format_time(error, time), error_result())
#define ERROR_NO_MEMORY "out of memory"
#define error_no_memory(error) error_set(error, ERROR_FAILED, ERROR_NO_MEMORY)

#endif
