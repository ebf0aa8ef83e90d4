#include "lang/encoding.h"

#include <string.h>

#include "base/utf16.h"

typedef enum { ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

enum { BYTE_ORDER_MARK = 0xFEFF, DOS_END_OF_FILE = 0x1A };

/* Without a mark, UTF-16 shows in the zero half of its first character. */
static Encoding detect(const unsigned char *bytes, size_t length)
{
    if (length < 2)
        return ENCODING_BYTES;
    if ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] && !bytes[1]))
        return ENCODING_UTF16_LITTLE;
    if ((bytes[0] == 0xFE && bytes[1] == 0xFF) || (!bytes[0] && bytes[1]))
        return ENCODING_UTF16_BIG;
    return ENCODING_BYTES;
}

static uint32_t from_windows_1252(unsigned char byte)
{
    static const uint16_t from_0x80[32] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

static size_t read_character(Encoding encoding, const char *bytes, size_t length, uint32_t *code)
{
    if (encoding != ENCODING_BYTES) {
        size_t used = utf16_decode(bytes, length, encoding == ENCODING_UTF16_BIG, code);
        return used ? used : length;
    }
    size_t size = utf8_decode(bytes, length, code);
    if (size == 1)
        *code = from_windows_1252((unsigned char)bytes[0]);
    return size;
}

static uint32_t make_safe(uint32_t code)
{
    if (code == '\r' || code == 0x85 || code == 0x2028 || code == 0x2029)
        return '\n';
    if (code == '\f' || code == '\v')
        return ' ';
    bool is_control = (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
    return is_control ? UTF8_INVALID : code;
}

/* Marks that cannot be seen: soft hyphens, zero widths, and those that reorder a line. */
static bool is_invisible(uint32_t code)
{
    return code == BYTE_ORDER_MARK || code == 0xAD || (code >= 0x200B && code <= 0x200F) ||
           (code >= 0x202A && code <= 0x202E) || code == 0x2060 || code == 0x2061 ||
           (code >= 0x2066 && code <= 0x2069);
}

char *encoding_decode(Arena *arena, const char *bytes, size_t length)
{
    /* One byte grows to three at most. */
    char *text = arena_allocate(arena, length + 2, 3);
    if (!text)
        return NULL;
    Encoding encoding = detect((const unsigned char *)bytes, length);
    size_t written = 0;
    uint32_t previous = 0;
    for (size_t at = 0; at < length;) {
        uint32_t code;
        at += read_character(encoding, bytes + at, length - at, &code);
        bool skipped = is_invisible(code) || (code == '\n' && previous == '\r') ||
                       (code == DOS_END_OF_FILE && at == length);
        if (!skipped)
            written += utf8_encode(make_safe(code), text + written);
        previous = code;
    }
    return text;
}

char *encoding_decode_line(Arena *arena, const char *bytes, size_t length)
{
    char *text = encoding_decode(arena, bytes, length);
    if (!text)
        return NULL;
    for (char *blank = text; (blank = strpbrk(blank, "\t\n"));)
        *blank = ' ';
    text += strspn(text, " ");
    for (size_t end = strlen(text); end > 0 && text[end - 1] == ' '; end--)
        text[end - 1] = '\0';
    return text;
}
