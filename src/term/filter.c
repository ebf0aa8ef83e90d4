#include "term/filter.h"

#include <string.h>

#include "base/clock.h"
#include "base/utf8.h"

enum { BELL = 0x07, ESCAPE = 0x1b, DELETE = 0x7f, MAX_DIGITS = 5, MAX_ARGUMENTS = 15 };

/* A lone Esc should feel instant, but half a sequence is surely waiting for a late packet. */
static const double escape_wait = 0.05, sequence_wait = 0.5;

static void keep(Filter *filter, unsigned char byte)
{
    InputToken *pending = &filter->pending;
    if (pending->length + 1 < TOKEN_SIZE)
        pending->bytes[pending->length++] = (char)byte;
    else
        filter->overflowed = true;
}

static size_t finish(Filter *filter, InputTokenKind kind, InputToken *token)
{
    *token = filter->pending;
    token->kind = kind;
    *filter = (Filter){0};
    return 1;
}

static size_t enter(Filter *filter, FilterState state, size_t missing)
{
    filter->state = state;
    filter->missing = missing;
    return 0;
}

static size_t start(Filter *filter, unsigned char byte, double now, InputToken *token)
{
    *filter = (Filter){.since = now};
    keep(filter, byte);
    if (byte == ESCAPE)
        return enter(filter, FILTER_ESCAPE, 0);
    if (byte >= 0xc2 && byte <= 0xf4)
        return enter(filter, FILTER_UTF8, byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3);
    return finish(filter, byte < 0x80 ? TOKEN_CHARACTER : TOKEN_JUNK, token);
}

static size_t continue_utf8(Filter *filter, unsigned char byte, double now, InputToken *tokens)
{
    if ((byte & 0xc0) != 0x80) {
        finish(filter, TOKEN_JUNK, tokens);
        return 1 + start(filter, byte, now, tokens + 1);
    }
    keep(filter, byte);
    if (--filter->missing > 0)
        return 0;
    uint32_t code;
    utf8_decode(filter->pending.bytes, filter->pending.length, &code);
    bool is_sound = code != UTF8_INVALID && code >= 0xa0;
    return finish(filter, is_sound ? TOKEN_CHARACTER : TOKEN_JUNK, tokens);
}

/* No key is bound with Alt, so Esc is a key of its own unless the two bytes can be a terminal's:
 * one of ECMA-48's controls, or the Linux console's Shift-Tab. A terminal sends those together,
 * though a link may part the longer sequences anywhere. */
static bool belongs_to_escape(const Filter *filter, unsigned char byte, double now)
{
    if (byte == '[' || byte == 'O')
        return true;
    return now == filter->since && (byte == '\t' || (byte >= '@' && byte <= '_'));
}

static size_t continue_escape(Filter *filter, unsigned char byte, double now, InputToken *tokens)
{
    if (!belongs_to_escape(filter, byte, now)) {
        finish(filter, TOKEN_CHARACTER, tokens);
        return 1 + start(filter, byte, now, tokens + 1);
    }
    keep(filter, byte);
    if (byte == '[')
        return enter(filter, FILTER_CSI, 0);
    if (byte == 'O')
        return enter(filter, FILTER_COUNTED, 1);
    if (byte == ']' || byte == 'P')
        return enter(filter, FILTER_STRING_START, 0);
    return finish(filter, TOKEN_SEQUENCE, tokens);
}

/* A few short numbers, perhaps after the mark of a mouse report or a reply. */
static bool has_modest_arguments(const InputToken *token)
{
    const char *at = token->bytes + 2, *last = token->bytes + token->length - 1;
    at += *at == '<' || *at == '?';
    for (size_t count = 0; count < MAX_ARGUMENTS; count++) {
        size_t digits = strspn(at, "0123456789");
        at += digits;
        if (digits > MAX_DIGITS || *at != ';')
            return digits <= MAX_DIGITS && at == last;
        at++;
    }
    return false;
}

static size_t continue_csi(Filter *filter, unsigned char byte, double now, InputToken *tokens)
{
    if (byte < ' ' || byte >= DELETE)
        return start(filter, byte, now, tokens);
    bool is_first = filter->pending.length == 2;
    keep(filter, byte);
    if (is_first && byte == 'M') /* a mouse report in the old encoding */
        return enter(filter, FILTER_COUNTED, 3);
    if (is_first && byte == '[') /* a function key of the Linux console */
        return enter(filter, FILTER_COUNTED, 1);
    if (byte < '@')
        return 0;
    if (filter->overflowed || !has_modest_arguments(&filter->pending))
        return enter(filter, FILTER_GROUND, 0);
    return finish(filter, TOKEN_SEQUENCE, tokens);
}

static size_t continue_counted(Filter *filter, unsigned char byte, double now, InputToken *tokens)
{
    if (byte < ' ')
        return start(filter, byte, now, tokens);
    keep(filter, byte);
    return --filter->missing > 0 ? 0 : finish(filter, TOKEN_SEQUENCE, tokens);
}

/* Alt-] and Alt-P look like the start of a string, but a terminal's reply goes on
 * differently. */
static size_t continue_string_start(Filter *filter, unsigned char byte, double now,
                                    InputToken *tokens)
{
    if (byte == 0 || !strchr("0123456789>!", byte))
        return start(filter, byte, now, tokens);
    return enter(filter, FILTER_STRING, 0);
}

/* Any control ends a string. The usual terminator, Esc \, then passes as an unbound Alt key. */
static size_t continue_string(Filter *filter, unsigned char byte, double now, InputToken *tokens)
{
    if (byte >= ' ')
        return 0;
    return byte == BELL ? enter(filter, FILTER_GROUND, 0) : start(filter, byte, now, tokens);
}

size_t filter_push(Filter *filter, char byte, double now, InputToken tokens[FILTER_MAX_TOKENS])
{
    static size_t (*const handlers[])(Filter *, unsigned char, double, InputToken *) = {
        [FILTER_GROUND] = start,
        [FILTER_UTF8] = continue_utf8,
        [FILTER_ESCAPE] = continue_escape,
        [FILTER_CSI] = continue_csi,
        [FILTER_COUNTED] = continue_counted,
        [FILTER_STRING_START] = continue_string_start,
        [FILTER_STRING] = continue_string,
    };
    return handlers[filter->state](filter, (unsigned char)byte, now, tokens);
}

double filter_deadline(const Filter *filter)
{
    if (filter->state == FILTER_GROUND)
        return CLOCK_NEVER;
    bool may_be_a_key = filter->state == FILTER_ESCAPE || filter->state == FILTER_STRING_START;
    return filter->since + (may_be_a_key ? escape_wait : sequence_wait);
}

bool filter_expire(Filter *filter, InputToken *token)
{
    bool is_escape = filter->state == FILTER_ESCAPE;
    finish(filter, TOKEN_CHARACTER, token);
    return is_escape;
}
