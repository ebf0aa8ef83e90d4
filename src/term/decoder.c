#include "term/decoder.h"

#include <stdlib.h>
#include <string.h>
#include <termkey.h>

#include "base/array.h"
#include "term/filter.h"

/* Junk spans several reads, so it lasts until the line has been quiet. */
static const double junk_gap = 0.05;
/* A paste whose closing mark was lost must not swallow the keyboard. */
static const double paste_gap = 1.0;

enum { BUTTON_LEFT = 1, BUTTON_WHEEL_UP = 4, BUTTON_WHEEL_DOWN = 5 };

struct Decoder {
    TermKey *parser;
    Filter filter;
    double paste_until, junk_until;
};

/* Terminfo's keys only do harm: some entries abort libtermkey, and `key_mouse` makes it misread
 * SGR reports. Its own CSI parser knows every key we bind, but for the Linux console's F1. */
static const char *replace_terminfo(const char *name, const char *value, void *context)
{
    (void)value;
    (void)context;
    return strcmp(name, "key_f1") == 0 ? "\033[[A" : NULL;
}

Decoder *decoder_create(Error *error)
{
    Decoder *decoder = calloc(1, sizeof *decoder);
    if (decoder)
        decoder->parser = termkey_new_abstract("vt100", TERMKEY_FLAG_UTF8 | TERMKEY_FLAG_CONVERTKP |
                                                            TERMKEY_FLAG_NOSTART);
    if (decoder && decoder->parser) {
        termkey_hook_terminfo_getstr(decoder->parser, replace_terminfo, NULL);
        if (termkey_start(decoder->parser))
            return decoder;
    }
    decoder_destroy(decoder);
    error_format(error, ERROR_FAILED, "cannot start libtermkey");
    return NULL;
}

void decoder_destroy(Decoder *decoder)
{
    if (decoder && decoder->parser)
        termkey_destroy(decoder->parser);
    free(decoder);
}

static Key named_key(TermKeySym symbol)
{
    static const Key keys[] = {
        [TERMKEY_SYM_UP] = PRESS_UP,
        [TERMKEY_SYM_DOWN] = PRESS_DOWN,
        [TERMKEY_SYM_LEFT] = PRESS_LEFT,
        [TERMKEY_SYM_RIGHT] = PRESS_RIGHT,
        [TERMKEY_SYM_PAGEUP] = PRESS_PAGE_UP,
        [TERMKEY_SYM_PAGEDOWN] = PRESS_PAGE_DOWN,
        [TERMKEY_SYM_HOME] = PRESS_HOME,
        [TERMKEY_SYM_FIND] = PRESS_HOME,
        [TERMKEY_SYM_END] = PRESS_END,
        [TERMKEY_SYM_SELECT] = PRESS_END,
        [TERMKEY_SYM_TAB] = PRESS_TAB,
        [TERMKEY_SYM_ENTER] = PRESS_ENTER,
        [TERMKEY_SYM_KPENTER] = PRESS_ENTER,
        [TERMKEY_SYM_ESCAPE] = PRESS_ESCAPE,
        [TERMKEY_SYM_BACKSPACE] = PRESS_BACKSPACE,
        [TERMKEY_SYM_DEL] = PRESS_BACKSPACE,
        [TERMKEY_SYM_DELETE] = PRESS_DELETE,
    };
    return symbol > 0 && (size_t)symbol < ARRAY_LENGTH(keys) ? keys[symbol] : PRESS_NONE;
}

static Key translate_key(const TermKeyKey *parsed)
{
    Key key = PRESS_NONE;
    if (parsed->type == TERMKEY_TYPE_KEYSYM)
        key = named_key(parsed->code.sym);
    else if (parsed->type == TERMKEY_TYPE_FUNCTION && parsed->code.number == 1)
        key = PRESS_F1;
    else if (parsed->type == TERMKEY_TYPE_UNICODE && parsed->code.codepoint >= ' ' &&
             parsed->code.codepoint < PRESS_UP)
        key = (Key)parsed->code.codepoint;

    if (parsed->modifiers & TERMKEY_KEYMOD_ALT)
        return key == PRESS_TAB ? (WITH_SHIFT | PRESS_TAB) : PRESS_NONE;
    if (key == PRESS_NONE)
        return key;
    if (parsed->modifiers & TERMKEY_KEYMOD_CTRL)
        return key == 'h' ? PRESS_BACKSPACE : key == 'j' ? PRESS_ENTER : (WITH_CONTROL | key);
    return parsed->modifiers & TERMKEY_KEYMOD_SHIFT ? (WITH_SHIFT | key) : key;
}

static bool translate_mouse(TermKey *parser, const TermKeyKey *parsed, Event *event)
{
    TermKeyMouseEvent action;
    int button, row, column;
    if (termkey_interpret_mouse(parser, parsed, &action, &button, &row, &column) != TERMKEY_RES_KEY)
        return false;
    *event = (Event){.column = column - 1, .row = row - 1};
    if (action == TERMKEY_MOUSE_UNKNOWN)
        return false;
    if (action == TERMKEY_MOUSE_RELEASE)
        event->kind = EVENT_MOUSE_RELEASE;
    else if (button == BUTTON_LEFT)
        event->kind = action == TERMKEY_MOUSE_DRAG ? EVENT_MOUSE_DRAG : EVENT_MOUSE_PRESS;
    else if (button == BUTTON_WHEEL_UP || button == BUTTON_WHEEL_DOWN)
        event->kind = button == BUTTON_WHEEL_UP ? EVENT_WHEEL_UP : EVENT_WHEEL_DOWN;
    else
        return false;
    return true;
}

/* A token that the parser reads as several keys is none that we know. */
static bool parse(TermKey *parser, const InputToken *token, Event *event)
{
    TermKeyKey parsed, extra;
    termkey_push_bytes(parser, token->bytes, token->length);
    bool is_one_key = termkey_getkey_force(parser, &parsed) == TERMKEY_RES_KEY;
    while (termkey_getkey_force(parser, &extra) == TERMKEY_RES_KEY)
        is_one_key = false;
    if (!is_one_key)
        return false;
    if (parsed.type == TERMKEY_TYPE_MOUSE)
        return translate_mouse(parser, &parsed, event);
    *event = (Event){.kind = EVENT_KEY, .key = translate_key(&parsed)};
    return event->key != PRESS_NONE;
}

static bool parse_reply(const InputToken *token, Event *event)
{
    if (strcmp(token->bytes, "\033[0n") == 0)
        *event = (Event){.kind = EVENT_STATUS_REPLY};
    else if (strncmp(token->bytes, "\033[?", 3) == 0 && token->bytes[token->length - 1] == 'c')
        *event = (Event){.kind = EVENT_IDENTITY_REPLY};
    else
        return false;
    return true;
}

static bool interpret(Decoder *decoder, const InputToken *token, double now, Event *event)
{
    if (token->kind == TOKEN_JUNK) {
        decoder->junk_until = now + junk_gap;
        return false;
    }
    if (parse_reply(token, event))
        return true;
    bool opens_paste = strcmp(token->bytes, "\033[200~") == 0;
    if (strcmp(token->bytes, "\033[201~") == 0) {
        decoder->paste_until = 0;
        return false;
    }
    if (!opens_paste && now >= decoder->paste_until)
        return parse(decoder->parser, token, event);

    decoder->paste_until = now + paste_gap;
    if (!parse(decoder->parser, token, event) || !key_is_character(event->key))
        return false;
    event->kind = EVENT_PASTED;
    return true;
}

static void keep_only_replies(Events *events)
{
    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++) {
        EventKind kind = events->items[i].kind;
        if (kind == EVENT_STATUS_REPLY || kind == EVENT_IDENTITY_REPLY)
            events->items[kept++] = events->items[i];
    }
    events->count = kept;
}

void decoder_read(Decoder *decoder, const char *bytes, size_t length, double now, Events *events)
{
    InputToken tokens[FILTER_MAX_TOKENS];
    events->count = 0;
    /* Bytes that are already here may have waited while we were busy, so only silence expires. */
    if (length == 0 && now >= decoder_deadline(decoder) && filter_expire(&decoder->filter, tokens))
        events->count += interpret(decoder, tokens, now, events->items);
    for (size_t i = 0; i < length; i++) {
        /* CR LF is one Enter, or the second would open the prompt again. */
        if (i > 0 && bytes[i - 1] == '\r' && bytes[i] == '\n')
            continue;
        size_t count = filter_push(&decoder->filter, bytes[i], now, tokens);
        for (size_t k = 0; k < count; k++)
            events->count += interpret(decoder, &tokens[k], now, &events->items[events->count]);
    }
    if (now < decoder->junk_until)
        keep_only_replies(events);
}

double decoder_deadline(const Decoder *decoder)
{
    return filter_deadline(&decoder->filter);
}
