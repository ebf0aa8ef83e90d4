#include "draw/dashes.h"

#include "draw/marks.h"

typedef struct {
    Point first, step;
    int count;
} Places;

static Places places_in_view(const Canvas *canvas, Stretch stretch, double spacing)
{
    const double most = 1e4; /* for a stretch that points at the eye */
    const Point chord = point_minus(stretch.to, stretch.from);
    const double length = point_distance(stretch.from, stretch.to);
    const double span = (stretch.end - stretch.start) / spacing;
    Point from = stretch.from, to = stretch.to;
    if (!(length > 0 && span > 0) || !rectangle_clip(canvas_area(canvas), &from, &to))
        return (Places){0};
    const double origin = stretch.start / spacing;
    const double first = ceil(origin + span * point_distance(stretch.from, from) / length);
    const double beyond = ceil(origin + span * point_distance(stretch.from, to) / length);
    return (Places){point_along(stretch.from, chord, (first - origin) / span),
                    point_along((Point){0}, chord, 1 / span),
                    (int)clamp_between(beyond - first, 0, most)};
}

void dashes_dot(Canvas *canvas, Stretch stretch, Ink ink)
{
    const Places places = places_in_view(canvas, stretch, 4);
    for (int i = 0; i < places.count; i++)
        canvas_dot(canvas, point_along(places.first, places.step, i), '.', ink);
}

void dashes_hatch(Canvas *canvas, Stretch stretch, Ink ink)
{
    const double depth = mark_hatch_depth(canvas);
    const Places places = places_in_view(canvas, stretch, mark_wall_spacing(canvas));
    for (int i = 0; i < places.count; i++) {
        const Point root = point_along(places.first, places.step, i);
        mark_hatch(canvas, root, places.step, depth, ink);
    }
}
