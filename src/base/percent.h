/* Any bytes as printable ASCII, with % and two hexadecimal digits for each of the others. */
#ifndef PENDULA_BASE_PERCENT_H
#define PENDULA_BASE_PERCENT_H

#include "base/text.h"

/* Appends the bytes. Those in `reserved` are encoded too. */
void percent_encode(Text *text, const char *bytes, size_t length, const char *reserved);
/* Appends the bytes again. False for a bad escape. */
bool percent_decode(Text *text, const char *encoded);

#endif
