#include "term/surface.h"

#include <stdlib.h>

#include "base/array.h"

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

bool surface_reset(Surface *surface, int width, int height, bool is_ascii)
{
    size_t count = (size_t)width * (size_t)height;
    bool has_room = ARRAY_RESERVE(surface->cells, surface->capacity, count + 1);
    surface->width = has_room ? width : 0;
    surface->height = has_room ? height : 0;
    surface->is_ascii = is_ascii;
    for (size_t i = 0; has_room && i < count; i++)
        surface->cells[i] = (Cell){.code = ' '};
    return has_room;
}

void surface_free(Surface *surface)
{
    free(surface->cells);
    *surface = (Surface){0};
}

Cell *surface_cell(Surface *surface, int x, int y)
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
    Cell *cell = surface_cell(surface, x, y);
    if (!cell)
        return;
    if (code < ' ' || (code >= 0x7f && code < 0xa0))
        code = '?';
    else if (code > 0x7f && surface->is_ascii)
        code = look_alike(code);
    vacate(surface, cell, x);
    *cell = (Cell){.code = code, .style = style};
}

void surface_put_wide(Surface *surface, int x, int y, uint32_t code, Style style)
{
    Cell *second = surface_cell(surface, x + 1, y);
    surface_put(surface, x, y, second ? code : '?', style);
    if (!second || x < 0)
        return;
    surface_put(surface, x + 1, y, ' ', style);
    if (!surface->is_ascii)
        second->code = 0;
}

void surface_fill(Surface *surface, Rect rect, uint32_t code, Style style)
{
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        for (int x = rect.x; x < rect.x + rect.width; x++)
            surface_put(surface, x, y, code, style);
    }
}
