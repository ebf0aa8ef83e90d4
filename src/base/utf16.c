#include "base/utf16.h"

static uint32_t code_unit(const char *bytes, bool is_big_endian)
{
    return 256U * (unsigned char)bytes[!is_big_endian] + (unsigned char)bytes[is_big_endian];
}

size_t utf16_decode(const char *bytes, size_t length, bool is_big_endian, uint32_t *code)
{
    *code = UTF8_INVALID;
    if (length < 2)
        return 0;
    const uint32_t first = code_unit(bytes, is_big_endian);
    if ((first & 0xF800) != 0xD800)
        *code = first;
    if ((first & 0xFC00) != 0xD800)
        return 2;
    if (length < 4)
        return 0;
    const uint32_t second = code_unit(bytes + 2, is_big_endian);
    if ((second & 0xFC00) != 0xDC00)
        return 2;
    *code = 0x10000 + ((first & 0x3FF) << 10 | (second & 0x3FF));
    return 4;
}
