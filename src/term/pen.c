#include "term/pen.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "base/utf8.h"

Pen pen_at(Surface *surface, Rect rect, int line)
{
    bool is_inside = line >= 0 && line < rect.height;
    return (Pen){surface, rect.x, rect.y + line, rect.x + (is_inside ? rect.width : 0)};
}

int pen_room(const Pen *pen)
{
    return pen->end > pen->x ? pen->end - pen->x : 0;
}

/* What cannot be printed shows as one '?'. */
static int character_width(uint32_t code)
{
    int width = code < 0x80 ? 1 : wcwidth((wchar_t)code);
    return width < 0 ? 1 : width;
}

static void pen_put(Pen *pen, Style style, uint32_t code)
{
    Surface *surface = pen->surface;
    int width = character_width(code);
    if (width == 0 || width > pen_room(pen)) {
        pen->x += width > 0 ? pen_room(pen) : 0;
        return;
    }
    bool is_known = code < 0x80 || surface->is_ascii || wcwidth((wchar_t)code) > 0;
    if (width == 2)
        surface_put_wide(surface, pen->x, pen->y, code, style);
    else
        surface_put(surface, pen->x, pen->y, is_known ? code : '?', style);
    pen->x += width;
}

void pen_write_span(Pen *pen, Style style, const char *text, size_t length)
{
    for (size_t at = 0; at < length && pen_room(pen) > 0;) {
        uint32_t code;
        at += utf8_decode(text + at, length - at, &code);
        pen_put(pen, style, code);
    }
}

void pen_write(Pen *pen, Style style, const char *text)
{
    pen_write_span(pen, style, text, strlen(text));
}

void pen_format(Pen *pen, Style style, const char *format, ...)
{
    char text[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    pen_write(pen, style, text);
}

static void pen_repeat(Pen *pen, Style style, uint32_t code, int count)
{
    for (int i = 0; i < count && pen_room(pen) > 0; i++)
        pen_put(pen, style, code);
}

void pen_left(Pen *pen, Style style, const char *text, int width)
{
    width = width < pen_room(pen) ? width : pen_room(pen);
    if (width <= 0)
        return;
    bool is_cut = columns_needed(text) > width;
    Pen field = *pen;
    field.end = pen->x + width - is_cut;
    pen_write(&field, style, text);
    field.end += is_cut;
    pen_repeat(&field, style, is_cut ? U'…' : ' ', pen_room(&field));
    pen->x += width;
}

void pen_right(Pen *pen, Style style, const char *text, int width)
{
    int needed = columns_needed(text);
    pen_repeat(pen, style, ' ', width - needed);
    pen_left(pen, style, text, needed < width ? needed : width);
}

void pen_bar(Pen *pen, Style style, double fraction, int width)
{
    int halves = (int)lround(2 * width * fmin(fmax(fraction, 0), 1));
    pen_repeat(pen, style, U'━', halves / 2);
    pen_repeat(pen, style, U'╸', halves % 2);
    pen_repeat(pen, style, ' ', width - (halves + 1) / 2);
}

int columns_needed(const char *text)
{
    int width = 0;
    for (size_t at = 0, length = strlen(text); at < length;) {
        uint32_t code;
        at += utf8_decode(text + at, length - at, &code);
        width += character_width(code);
    }
    return width;
}
