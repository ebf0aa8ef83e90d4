#include "tui/prompt.h"

#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/utf8.h"
#include "tui/style.h"

void prompt_open(Prompt *prompt, const char *text, bool is_angle)
{
    *prompt = (Prompt){.is_open = true, .is_selected = true, .is_angle = is_angle};
    prompt->has_overflowed = snprintf(prompt->text, PROMPT_SIZE, "%s", text) >= PROMPT_SIZE;
    prompt->cursor = strlen(prompt->text);
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static size_t before(const Prompt *prompt, size_t at)
{
    while (at > 0 && continues_character(prompt->text[--at]))
        continue;
    return at;
}

static size_t after(const Prompt *prompt, size_t at)
{
    while (prompt->text[at] && continues_character(prompt->text[++at]))
        continue;
    return at;
}

static void cut(Prompt *prompt, size_t from, size_t to)
{
    memmove(prompt->text + from, prompt->text + to, strlen(prompt->text + to) + 1);
    prompt->cursor = from;
    prompt->has_overflowed = prompt->has_overflowed && prompt->text[0];
}

static void insert(Prompt *prompt, Key character)
{
    if (prompt->is_selected) {
        cut(prompt, 0, strlen(prompt->text));
        prompt->implies_degrees = prompt->is_angle;
    }
    char bytes[UTF8_MAX_BYTES];
    size_t size = utf8_encode(character, bytes);
    if (strlen(prompt->text) + size >= PROMPT_SIZE) {
        prompt->has_overflowed = true;
        return;
    }
    char *at = prompt->text + prompt->cursor;
    memmove(at + size, at, strlen(at) + 1);
    memcpy(at, bytes, size);
    prompt->cursor += size;
}

static size_t word_start(const Prompt *prompt)
{
    size_t at = prompt->cursor;
    while (at > 0 && prompt->text[at - 1] == ' ')
        at--;
    while (at > 0 && prompt->text[at - 1] != ' ')
        at--;
    return at;
}

void prompt_edit(Prompt *prompt, Key key)
{
    size_t cursor = prompt->cursor, end = strlen(prompt->text);
    if (key_is_character(key))
        insert(prompt, key);
    else if (key == PRESS_LEFT)
        prompt->cursor = before(prompt, cursor);
    else if (key == PRESS_RIGHT)
        prompt->cursor = after(prompt, cursor);
    else if (key == PRESS_HOME || key == (WITH_CONTROL | 'a'))
        prompt->cursor = 0;
    else if (key == PRESS_END || key == (WITH_CONTROL | 'e'))
        prompt->cursor = end;
    else if (key == PRESS_BACKSPACE)
        cut(prompt, before(prompt, cursor), cursor);
    else if (key == PRESS_DELETE)
        cut(prompt, prompt->is_selected ? 0 : cursor, after(prompt, cursor));
    else if (key == (WITH_CONTROL | 'u'))
        cut(prompt, 0, cursor);
    else if (key == (WITH_CONTROL | 'k'))
        cut(prompt, cursor, end);
    else if (key == (WITH_CONTROL | 'w'))
        cut(prompt, word_start(prompt), cursor);
    prompt->is_selected = false;
}

static bool adds_degrees(const Prompt *prompt)
{
    double number;
    return prompt->implies_degrees && number_parse(prompt->text, &number);
}

void prompt_read(const Prompt *prompt, Text *expression)
{
    const char *start = prompt->text + strspn(prompt->text, " ");
    size_t length = strlen(start);
    while (length > 0 && start[length - 1] == ' ')
        length--;
    text_append_span(expression, start, length);
    if (adds_degrees(prompt))
        text_append(expression, "deg");
}

void prompt_draw(const Prompt *prompt, const char *name, const char *unit, Pen pen)
{
    static const char hint[] = "  Enter sets, Esc cancels ";
    const char *text = prompt->text;
    pen_format(&pen, STYLE_TITLE, " %s = ", name);

    /* The start scrolls out of sight, so that the cursor never does. */
    size_t first = 0;
    int tail = columns_needed(text + prompt->cursor);
    while (first < prompt->cursor && columns_needed(text + first) - tail + 1 >= pen_room(&pen))
        first = after(prompt, first);
    size_t next = after(prompt, prompt->cursor);
    pen_write_span(&pen, prompt->is_selected ? STYLE_SELECTED : STYLE_PLAIN, text + first,
                   prompt->cursor - first);
    if (next > prompt->cursor) {
        pen_write_span(&pen, STYLE_CURSOR, text + prompt->cursor, next - prompt->cursor);
        pen_write(&pen, STYLE_PLAIN, text + next);
    }
    const char *suffix = adds_degrees(prompt) ? "deg" : " ";
    pen_write_span(&pen, next > prompt->cursor ? STYLE_PLAIN : STYLE_CURSOR, suffix, 1);
    pen_write(&pen, STYLE_PLAIN, suffix + 1);

    if (!adds_degrees(prompt) && !strstr(text, "deg"))
        pen_write(&pen, STYLE_QUIET, unit);
    if (pen_room(&pen) >= columns_needed(hint))
        pen_right(&pen, STYLE_QUIET, hint, pen_room(&pen));
}
