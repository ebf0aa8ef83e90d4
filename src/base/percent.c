#include "base/percent.h"

#include <stdlib.h>
#include <string.h>

static const char hex_digits[] = "0123456789ABCDEF";

void percent_encode(Text *text, const char *bytes, size_t length, const char *reserved)
{
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)bytes[i];
        const bool is_plain = byte >= ' ' && byte <= '~' && byte != '%' && !strchr(reserved, byte);
        const char escape[] = {'%', hex_digits[byte / 16], hex_digits[byte % 16]};
        text_append_span(text, is_plain ? &bytes[i] : escape, is_plain ? 1 : sizeof escape);
    }
}

bool percent_decode(Text *text, const char *encoded)
{
    for (;;) {
        const size_t plain = strcspn(encoded, "%");
        text_append_span(text, encoded, plain);
        encoded += plain;
        if (!*encoded)
            return true;
        if (strspn(encoded + 1, hex_digits) < 2)
            return false;
        const char byte = (char)strtol((const char[]){encoded[1], encoded[2], '\0'}, NULL, 16);
        text_append_span(text, &byte, 1);
        encoded += 3;
    }
}
