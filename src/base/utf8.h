/* UTF-8 that came from outside, and may be damaged or hold terminal controls. */
#ifndef PENDULA_BASE_UTF8_H
#define PENDULA_BASE_UTF8_H

#include <stddef.h>
#include <stdint.h>

enum { UTF8_INVALID = 0xFFFD, UTF8_MAX_BYTES = 4 };

/* Reads one character of `length` > 0 bytes and returns its size. A bad byte has size 1 and gives
 * UTF8_INVALID. */
size_t utf8_decode(const char *bytes, size_t length, uint32_t *code);
size_t utf8_encode(uint32_t code, char bytes[UTF8_MAX_BYTES]);
size_t utf8_count(const char *string);

/* Overwrites bad bytes and control characters with '?', and tabs with spaces. Newlines stay. */
void utf8_make_printable(char *string);

#endif
