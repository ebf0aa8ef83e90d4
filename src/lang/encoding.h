/* Text as editors and web pages leave it, turned into one safe form. */
#ifndef PENDULA_LANG_ENCODING_H
#define PENDULA_LANG_ENCODING_H

#include <stddef.h>

#include "base/arena.h"

/* Reads UTF-8, UTF-16 or Windows-1252, and returns UTF-8 with no byte order mark and '\n' for every
 * line end. Control characters but tabs become U+FFFD. Decoding the result again changes nothing.
 * NULL without memory. */
char *encoding_decode(Arena *arena, const char *bytes, size_t length);

/* The same as one line: tabs and line ends become spaces, and the ends are trimmed. */
char *encoding_decode_line(Arena *arena, const char *bytes, size_t length);

#endif
