#include "tui/paste.h"

#include "tui/bindings.h"

static const double quiet_gap = 0.05;

/* Nobody types this many characters between two reads, with this many that make no sense. */
enum { MIN_LENGTH = 12, MIN_STRAYS = 2 };

static Key key_at(const Events *events, size_t index)
{
    bool is_key = index < events->count && events->items[index].kind == EVENT_KEY;
    return is_key ? events->items[index].key : PRESS_NONE;
}

static bool is_text(Key key)
{
    return key_is_character(key) || key == PRESS_ENTER || key == PRESS_TAB;
}

static bool is_letter(Key key)
{
    return (key >= 'a' && key <= 'z') || (key >= 'A' && key <= 'Z');
}

static bool opens_prompt(Key key)
{
    return key == PRESS_ENTER || key_is_digit(key);
}

static size_t text_length(const Events *events)
{
    size_t length = 0;
    for (size_t i = 0; i < events->count; i++)
        length += is_text(key_at(events, i));
    return length;
}

static bool parts_two_words(const Events *events, size_t index)
{
    return key_at(events, index) == ' ' && is_letter(key_at(events, index - 1)) &&
           is_letter(key_at(events, index + 1));
}

/* Prose is full of s and o, which as commands do not come in bursts. */
static bool is_likely_command(Key key)
{
    return key != 's' && key != 'o' && key != 'S' && key != 'O' && bindings_find(key, WHEN_EITHER);
}

/* Reads the keys as commands, and as entries at the prompt that they would open. A stray is a
 * character that is no command, or a sign that a digit was only part of a sentence. */
static size_t count_strays(const Events *events, size_t first)
{
    size_t strays = 0;
    bool is_in_prompt = false, may_be_prose = false;
    for (size_t i = first; i < events->count; i++) {
        Key key = key_at(events, i);
        if (is_in_prompt) {
            strays += may_be_prose && parts_two_words(events, i);
            is_in_prompt = key != PRESS_ENTER && key != PRESS_ESCAPE;
        } else if (opens_prompt(key)) {
            is_in_prompt = true;
            may_be_prose = key_is_digit(key) && i > first;
        } else {
            strays += key_is_character(key) && !is_likely_command(key);
        }
    }
    return strays;
}

/* The rest of a read is judged again wherever a prompt has closed, or has failed to open. */
static bool begins_at(const Events *events, size_t index)
{
    Key previous = index > 0 ? key_at(events, index - 1) : PRESS_NONE;
    return (!key_is_character(previous) || opens_prompt(previous)) &&
           text_length(events) >= MIN_LENGTH && count_strays(events, index) >= MIN_STRAYS;
}

bool paste_guard_stops(PasteGuard *guard, const Events *events, size_t index, double now)
{
    bool is_lone_key = events->count == 1;
    if (is_lone_key || !is_text(key_at(events, index)) ||
        (now >= guard->until && !begins_at(events, index)))
        return false;
    guard->until = now + quiet_gap;
    return true;
}
