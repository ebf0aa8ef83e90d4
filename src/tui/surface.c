#include "tui/surface.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/array.h"
#include "base/utf8.h"

enum { ARM_LEFT = 1, ARM_RIGHT = 2, ARM_UP = 4, ARM_DOWN = 8, ARM_SETS = 16 };

/* Indexed by the arms that meet in a cell. */
static const uint32_t joints[ARM_SETS + 1] = U" ───│╯╰┴│╮╭┬│┤├┼";

bool rect_contains(Rect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

bool rect_is_empty(Rect rect)
{
    return rect.width <= 0 || rect.height <= 0;
}

Rect rect_inset(Rect rect, int columns, int rows)
{
    Rect inner = {rect.x + columns, rect.y + rows, rect.width - 2 * columns,
                  rect.height - 2 * rows};
    return rect_is_empty(inner) ? (Rect){0} : inner;
}

bool surface_reset(Surface *surface, int width, int height, Glyphs glyphs)
{
    size_t count = (size_t)width * (size_t)height;
    Cell *cells = array_reserve(surface->cells, &surface->capacity, count + 1, sizeof *cells);
    surface->width = cells ? width : 0;
    surface->height = cells ? height : 0;
    surface->glyphs = glyphs;
    if (!cells)
        return false;
    surface->cells = cells;
    for (size_t i = 0; i < count; i++)
        cells[i] = (Cell){.code = ' '};
    return true;
}

void surface_free(Surface *surface)
{
    free(surface->cells);
    *surface = (Surface){0};
}

static Cell *cell_at(Surface *surface, int x, int y)
{
    bool is_inside = rect_contains((Rect){0, 0, surface->width, surface->height}, x, y);
    return is_inside ? &surface->cells[y * surface->width + x] : NULL;
}

static uint32_t look_alike(uint32_t code)
{
    static const uint32_t originals[] = U"─│━╸·…●▸↑↓←→×°²³αβγδεζηθκλμνξπρστφχψωΔΘΦΩ";
    static const char replacements[] = "-|#=.~*>^v<>xo23abgdezhtklmnxprsTfcywDOFW";
    for (size_t i = 0; originals[i]; i++) {
        if (originals[i] == code)
            return (uint32_t)replacements[i];
    }
    return code >= U'─' && code <= U'╰' ? '+' : '?';
}

/* Half a wide character cannot stay. */
static void vacate(Surface *surface, Cell *cell, int x)
{
    if (cell->code == 0)
        cell[-1].code = ' ';
    if (x + 1 < surface->width && cell[1].code == 0)
        cell[1].code = ' ';
}

/* With ASCII glyphs, lines, arrows and Greek letters turn into look-alikes, and other characters
 * into '?'. Control characters always do. */
static void put(Surface *surface, int x, int y, uint32_t code, Style style)
{
    Cell *cell = cell_at(surface, x, y);
    if (!cell)
        return;
    if (code < ' ' || (code >= 0x7f && code < 0xa0))
        code = '?';
    else if (code > 0x7f && surface->glyphs == GLYPHS_ASCII)
        code = look_alike(code);
    vacate(surface, cell, x);
    *cell = (Cell){.code = code, .style = style};
}

void surface_fill(Surface *surface, Rect rect, uint32_t code, Style style)
{
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        for (int x = rect.x; x < rect.x + rect.width; x++)
            put(surface, x, y, code, style);
    }
}

void surface_copy_canvas(Surface *surface, Rect rect, const Canvas *canvas)
{
    for (int row = 0; row < canvas->rows && row < rect.height; row++) {
        for (int column = 0; column < canvas->columns && column < rect.width; column++) {
            Glyph glyph = canvas_glyph(canvas, column, row);
            if (glyph.code != ' ')
                put(surface, rect.x + column, rect.y + row, glyph.code, style_of_ink(glyph.ink));
        }
    }
}

static void add_arms(Surface *surface, int x, int y, unsigned arms)
{
    Cell *cell = cell_at(surface, x, y);
    if (!cell)
        return;
    arms |= cell->arms;
    put(surface, x, y, joints[arms], STYLE_BORDER);
    cell->arms = (unsigned char)arms;
}

void surface_frame(Surface *surface, Rect rect)
{
    if (rect.width < 2 || rect.height < 2)
        return;
    int right = rect.x + rect.width - 1, bottom = rect.y + rect.height - 1;
    for (int x = rect.x; x <= right; x++) {
        unsigned arms = (x > rect.x ? ARM_LEFT : 0U) | (x < right ? ARM_RIGHT : 0U);
        add_arms(surface, x, rect.y, arms);
        add_arms(surface, x, bottom, arms);
    }
    for (int y = rect.y; y <= bottom; y++) {
        unsigned arms = (y > rect.y ? ARM_UP : 0U) | (y < bottom ? ARM_DOWN : 0U);
        add_arms(surface, rect.x, y, arms);
        add_arms(surface, right, y, arms);
    }
}

void surface_open_box(Surface *surface, Rect box, Rect outer)
{
    surface_fill(surface, box, ' ', STYLE_PLAIN);
    surface_frame(surface, box);
    if (box.width < outer.width || box.width < 2)
        return;
    for (int x = box.x; x < box.x + box.width; x += box.width - 1) {
        if (box.y > outer.y)
            add_arms(surface, x, box.y, ARM_UP);
        if (box.y + box.height < outer.y + outer.height)
            add_arms(surface, x, box.y + box.height - 1, ARM_DOWN);
    }
}

int surface_scroll(Surface *surface, Rect box, int scroll, int line_count)
{
    int hidden = line_count - (box.height - 2), right = box.x + box.width - 1;
    scroll = scroll > hidden ? hidden : scroll;
    scroll = scroll < 0 ? 0 : scroll;
    if (scroll > 0 && box.height > 2)
        put(surface, right, box.y + 1, U'↑', STYLE_KEY);
    if (scroll < hidden && box.height > 2)
        put(surface, right, box.y + box.height - 2, U'↓', STYLE_KEY);
    return scroll;
}

int scroll_to_show(int scroll, int line, int height)
{
    if (line >= scroll + height)
        scroll = line - height + 1;
    return line < scroll ? line : scroll;
}

Pen surface_title(Surface *surface, Rect rect, const char *title)
{
    Pen pen = pen_at(surface, rect_inset(rect, 1, 0), 0);
    int width = columns_needed(title);
    pen_write(&pen, STYLE_PLAIN, " ");
    pen_left(&pen, STYLE_TITLE, title, width < pen_room(&pen) ? width : pen_room(&pen) - 1);
    pen_write(&pen, STYLE_PLAIN, " ");
    return pen;
}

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
    bool is_known = code < 0x80 || surface->glyphs == GLYPHS_ASCII || wcwidth((wchar_t)code) > 0;
    Cell *second = width == 2 ? cell_at(surface, pen->x + 1, pen->y) : NULL;
    put(surface, pen->x, pen->y, is_known && (width == 1 || second) ? code : '?', style);
    if (second && pen->x >= 0) {
        put(surface, pen->x + 1, pen->y, ' ', style);
        if (surface->glyphs != GLYPHS_ASCII)
            second->code = 0;
    }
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
