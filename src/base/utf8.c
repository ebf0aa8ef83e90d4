#include "base/utf8.h"

#include <stdbool.h>
#include <string.h>

/* The least code that needs each number of bytes. */
static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};

size_t utf8_decode(const char *bytes, size_t length, uint32_t *code)
{
    const unsigned char lead = (unsigned char)bytes[0];
    *code = lead < 0x80 ? lead : UTF8_INVALID;
    const size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || size > length)
        return 1;
    uint32_t value = lead & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        const unsigned char next = (unsigned char)bytes[i];
        if ((next & 0xC0) != 0x80)
            return 1;
        value = value << 6 | (next & 0x3FU);
    }
    const bool is_surrogate = value >= 0xD800 && value <= 0xDFFF;
    if (value < least_code[size] || value > 0x10FFFF || is_surrogate)
        return 1;
    *code = value;
    return size;
}

size_t utf8_encode(uint32_t code, char bytes[UTF8_MAX_BYTES])
{
    size_t size = 1;
    while (size < UTF8_MAX_BYTES && code >= least_code[size + 1])
        size++;
    for (size_t i = size - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(size == 1 ? code : (0xFF00U >> size | code) & 0xFF);
    return size;
}

size_t utf8_count(const char *string)
{
    size_t count = 0;
    for (; *string; string++)
        count += ((unsigned char)*string & 0xC0) != 0x80;
    return count;
}

static bool is_control(uint32_t code)
{
    const bool reorders_text =
        (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return (code < ' ' && code != '\n') || (code >= 0x7F && code <= 0x9F) || reorders_text;
}

void utf8_make_printable(char *string)
{
    for (size_t left = strlen(string); left > 0;) {
        uint32_t code = 0;
        const size_t size = utf8_decode(string, left, &code);
        if (is_control(code) || (code == UTF8_INVALID && size == 1))
            memset(string, code == '\t' ? ' ' : '?', size);
        string += size;
        left -= size;
    }
}
