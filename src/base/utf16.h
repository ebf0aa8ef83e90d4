/* UTF-16, as Windows programs save text. */
#ifndef PENDULA_BASE_UTF16_H
#define PENDULA_BASE_UTF16_H

#include <stdbool.h>

#include "base/utf8.h"

/* Reads one character and returns its size, or 0 if the bytes end before it does. That, and half a
 * surrogate pair, give UTF8_INVALID. */
size_t utf16_decode(const char *bytes, size_t length, bool is_big_endian, uint32_t *code);

#endif
