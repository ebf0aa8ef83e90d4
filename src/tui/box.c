#include "tui/box.h"

#include "tui/style.h"

enum { ARM_LEFT = 1, ARM_RIGHT = 2, ARM_UP = 4, ARM_DOWN = 8, ARM_SETS = 16 };

/* Indexed by the arms that meet in a cell. */
static const uint32_t joints[ARM_SETS + 1] = U" ───│╯╰┴│╮╭┬│┤├┼";

static void add_arms(Surface *surface, int x, int y, unsigned arms)
{
    Cell *cell = surface_cell(surface, x, y);
    if (!cell)
        return;
    arms |= cell->arms;
    surface_put(surface, x, y, joints[arms], STYLE_BORDER);
    cell->arms = (unsigned char)arms;
}

void box_outline(Surface *surface, Rect rect)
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

void box_open(Surface *surface, Rect box, Rect outer)
{
    surface_fill(surface, box, ' ', STYLE_PLAIN);
    box_outline(surface, box);
    if (box.width < outer.width || box.width < 2)
        return;
    for (int x = box.x; x < box.x + box.width; x += box.width - 1) {
        if (box.y > outer.y)
            add_arms(surface, x, box.y, ARM_UP);
        if (box.y + box.height < outer.y + outer.height)
            add_arms(surface, x, box.y + box.height - 1, ARM_DOWN);
    }
}

int box_scroll(Surface *surface, Rect box, int scroll, int line_count)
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

void box_label(Pen *pen, Style style, const char *text)
{
    int width = columns_needed(text);
    pen_write(pen, STYLE_PLAIN, " ");
    pen_left(pen, style, text, width < pen_room(pen) ? width : pen_room(pen) - 1);
    pen_write(pen, STYLE_PLAIN, " ");
}

Pen box_title(Surface *surface, Rect rect, const char *title)
{
    Pen pen = pen_at(surface, rect_inset(rect, 1, 0), 0);
    box_label(&pen, STYLE_TITLE, title);
    return pen;
}

void box_copy_canvas(Surface *surface, Rect rect, const Canvas *canvas)
{
    for (int row = 0; row < canvas->rows && row < rect.height; row++) {
        for (int column = 0; column < canvas->columns && column < rect.width; column++) {
            Glyph glyph = canvas_glyph(canvas, column, row);
            if (glyph.code != ' ')
                surface_put(surface, rect.x + column, rect.y + row, glyph.code, (Style)glyph.ink);
        }
    }
}
