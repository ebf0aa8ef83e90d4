#include "draw/painter.h"

void painter_stroke(const Painter *painter, Vector from, Vector to, Ink ink)
{
    Point start = painter_project(painter, from), end = painter_project(painter, to);
    if (painter->is_ghost)
        canvas_dotted_line(painter->canvas, start, end, 2, painter->ghost_ink);
    else
        canvas_line(painter->canvas, start, end, ink);
}

void painter_arc(const Painter *painter, Circle circle, double from, double to, Ink ink)
{
    Polyline line = polyline_start(painter->canvas, painter->is_ghost ? painter->ghost_ink : ink);
    const int pieces = painter_arc_pieces(painter);
    for (int i = 0; i <= pieces; i++) {
        double angle = from + (to - from) * i / pieces;
        polyline_to(&line, painter_project(painter, circle_point(circle, angle)));
    }
    polyline_end(&line);
}

Ink figure_ink(const Figure *figure, Ink usual)
{
    const double colour = figure->pose.colour;
    if (!figure_has(figure, SLOT_COLOUR) || !isfinite(colour))
        return usual;
    if (colour < 1)
        return INK_FAINT;
    return ink_series((size_t)fmod(colour - 1, INK_SERIES_COUNT));
}
