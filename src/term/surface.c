#include "term/surface.h"

#include <stdlib.h>

#include "base/array.h"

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

void surface_put(Surface *surface, int x, int y, uint32_t code, Style style)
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

void surface_put_wide(Surface *surface, int x, int y, uint32_t code, Style style)
{
    Cell *second = cell_at(surface, x + 1, y);
    surface_put(surface, x, y, second ? code : '?', style);
    if (!second || x < 0)
        return;
    surface_put(surface, x + 1, y, ' ', style);
    if (surface->glyphs != GLYPHS_ASCII)
        second->code = 0;
}

void surface_fill(Surface *surface, Rect rect, uint32_t code, Style style)
{
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        for (int x = rect.x; x < rect.x + rect.width; x++)
            surface_put(surface, x, y, code, style);
    }
}

void surface_copy_canvas(Surface *surface, Rect rect, const Canvas *canvas)
{
    for (int row = 0; row < canvas->rows && row < rect.height; row++) {
        for (int column = 0; column < canvas->columns && column < rect.width; column++) {
            Glyph glyph = canvas_glyph(canvas, column, row);
            if (glyph.code != ' ')
                surface_put(surface, rect.x + column, rect.y + row, glyph.code,
                            style_of_ink(glyph.ink));
        }
    }
}

static void add_arms(Surface *surface, int x, int y, unsigned arms)
{
    Cell *cell = cell_at(surface, x, y);
    if (!cell)
        return;
    arms |= cell->arms;
    surface_put(surface, x, y, joints[arms], STYLE_BORDER);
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
        surface_put(surface, right, box.y + 1, U'↑', STYLE_KEY);
    if (scroll < hidden && box.height > 2)
        surface_put(surface, right, box.y + box.height - 2, U'↓', STYLE_KEY);
    return scroll;
}

int scroll_to_show(int scroll, int line, int height)
{
    if (line >= scroll + height)
        scroll = line - height + 1;
    return line < scroll ? line : scroll;
}
