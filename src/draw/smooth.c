#include "draw/smooth.h"

#include "base/number.h"
#include "draw/font.h"

enum { TINT = 2 }; /* of INK_STRENGTHS */

static const double TYPE_SIZE = 6, CAPTION_SIZE = 7;
static const double CAPITAL_HEIGHT = 0.72; /* ems */

static double pen_width(Ink ink)
{
    return ink == INK_ROD ? 0.9 : ink == INK_FAINT || ink == INK_TRAIL ? 0.5 : 0.7;
}

/* The faint ink of a chart's grid would be lost in a shadow's few lines. */
static Colour colour_of(const Sheet *sheet, Ink ink)
{
    return ink == INK_FAINT ? ink_thinned(INK_FRAME, sheet_ground(sheet), INK_STRENGTHS / 2)
                            : sheet_colour(sheet, ink);
}

static LineStyle pen(const Sheet *sheet, Ink ink)
{
    return (LineStyle){colour_of(sheet, ink), .width = pen_width(ink)};
}

void smooth_dot(Sheet *sheet, Point at, Ink ink)
{
    sheet_line(sheet, at, at,
               &(LineStyle){colour_of(sheet, ink), .width = ink == INK_FAINT ? 1.2 : 0.85});
}

void smooth_line(Sheet *sheet, Point from, Point to, int spacing, Ink ink)
{
    LineStyle stroke = pen(sheet, ink);
    if (spacing > 1)
        stroke.dashes[0] = stroke.dashes[1] = 0.4 * spacing;
    sheet_line(sheet, from, to, &stroke);
}

void smooth_disc(Sheet *sheet, Point centre, double radius, Ink ink)
{
    sheet_disc(sheet, centre, fmax(radius, pen_width(ink)), colour_of(sheet, ink));
}

void smooth_circle(Sheet *sheet, Point centre, double radius, Ink ink)
{
    enum { CORNERS = 48 };
    const LineStyle stroke = pen(sheet, ink);
    Point rim[CORNERS];
    for (int i = 0; i < CORNERS; i++) {
        const double angle = 2 * NUMBER_PI * i / CORNERS;
        rim[i] = point_along(centre, (Point){cos(angle), sin(angle)}, radius);
    }
    sheet_disc(sheet, centre, radius, ground_colour(sheet_ground(sheet)));
    sheet_outline(sheet, rim, CORNERS, &stroke);
}

void smooth_bar(Sheet *sheet, Point from, Point to, double width, Ink ink)
{
    sheet_line(sheet, from, to, &(LineStyle){colour_of(sheet, ink), .width = width});
}

/* A hairline round it closes the seams between faces. */
void smooth_face(Sheet *sheet, const Point *corners, size_t count, Ink ink)
{
    const Colour tint = ink_thinned(ink, sheet_ground(sheet), TINT);
    sheet_polygon(sheet, corners, count, tint);
    sheet_outline(sheet, corners, count, &(LineStyle){tint, .width = 0.4});
}

void smooth_panel(Sheet *sheet, Rectangle area, Ink ink)
{
    const Point corners[] = {
        area.low, {area.high.x, area.low.y}, area.high, {area.low.x, area.high.y}};
    const LineStyle stroke = pen(sheet, ink);
    smooth_face(sheet, corners, 4, ink);
    sheet_outline(sheet, corners, 4, &stroke);
}

void smooth_arrowhead(Sheet *sheet, Point tip, Point along, Ink ink)
{
    const double length = 3.4, half_width = 1.3;
    const Point base = point_along(tip, along, -length), across = {-along.y, along.x};
    const Point corners[] = {tip, point_along(base, across, half_width),
                             point_along(base, across, -half_width)};
    const LineStyle stroke = pen(sheet, ink);
    sheet_polygon(sheet, corners, 3, stroke.colour);
    sheet_outline(sheet, corners, 3, &stroke);
}

void smooth_symbol(Sheet *sheet, Point at, char symbol, Ink ink)
{
    sheet_text(sheet, (Point){at.x, at.y + CAPITAL_HEIGHT * TYPE_SIZE / 2}, (char[]){symbol, '\0'},
               (Lettering){colour_of(sheet, ink), TYPE_SIZE, .anchor = ANCHOR_MIDDLE});
}

void smooth_label(Sheet *sheet, Point at, bool on_left, const char *text, Ink ink)
{
    const double gap = 2;
    const Rectangle area = rectangle_grown((Rectangle){{0, 0}, sheet_size(sheet)}, -gap);
    const double size = fmin(TYPE_SIZE, (area.high.x - area.low.x) / font_width(text));
    const double width = size * font_width(text), height = CAPITAL_HEIGHT * size;
    const double left =
        clamp_between(on_left ? at.x - gap - width : at.x + gap, area.low.x, area.high.x - width);
    const double baseline = clamp_between(at.y + height / 2, area.low.y + height, area.high.y);
    sheet_text(
        sheet, (Point){on_left ? left + width : left, baseline}, text,
        (Lettering){colour_of(sheet, ink), size, .anchor = on_left ? ANCHOR_END : ANCHOR_START});
}

void smooth_caption(Sheet *sheet, const char *text)
{
    const double indent = 5, room = sheet_size(sheet).x - 2 * indent;
    sheet_text(sheet, (Point){indent, SMOOTH_CAPTION_HEIGHT - 1}, text,
               (Lettering){sheet_colour(sheet, INK_TEXT),
                           .size = fmin(CAPTION_SIZE, room / font_width(text))});
}
