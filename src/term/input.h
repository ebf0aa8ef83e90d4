/* What arrives from the terminal, once decoded. */
#ifndef PENDULA_TERM_INPUT_H
#define PENDULA_TERM_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A character's code point, or one of the codes below, which lie past Unicode's end. */
typedef uint32_t Key;

enum {
    PRESS_NONE = 0,
    PRESS_UP = 0x110000,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_TAB,
    PRESS_ENTER,
    PRESS_ESCAPE,
    PRESS_BACKSPACE,
    PRESS_DELETE,
    PRESS_F1,
    WITH_SHIFT = 1 << 24,
    WITH_CONTROL = 1 << 25
};

static inline bool key_is_character(Key key)
{
    return key >= ' ' && key < PRESS_UP;
}

static inline bool key_is_digit(Key key)
{
    return key >= '0' && key <= '9';
}

typedef enum {
    EVENT_KEY,
    EVENT_PASTED, /* `key` is a character of pasted text, and never a command */
    EVENT_MOUSE_PRESS,
    EVENT_MOUSE_DRAG,
    EVENT_MOUSE_RELEASE,
    EVENT_WHEEL_UP,
    EVENT_WHEEL_DOWN,
    EVENT_STATUS_REPLY,  /* to ESC[5n */
    EVENT_IDENTITY_REPLY /* to ESC[c */
} EventKind;

typedef struct {
    EventKind kind;
    Key key;
    int column, row; /* of the mouse, from 0 */
} Event;

enum { MAX_EVENTS = 1025 };

/* Those of one read. */
typedef struct {
    Event items[MAX_EVENTS];
    size_t count;
} Events;

#endif
