#include "draw/trail.h"

enum { MAX_PIECES = 8 };

static const double SOLID_SHARE = 0.4; /* of its length */

void trail_add(Trail *trail, Vector place)
{
    trail->places[trail->next] = place;
    trail->next = (trail->next + 1) % trail->capacity;
    trail->count += trail->count < trail->capacity;
}

Vector trail_place(const Trail *trail, size_t index)
{
    return trail->places[(trail->next + trail->capacity - trail->count + index) % trail->capacity];
}

/* The parabola through three places, between the last two. It needs no later place, so a piece
 * never changes once it is drawn. */
static Point between(const Point recent[3], double share)
{
    Point step = point_minus(recent[2], recent[1]);
    Point bend = point_minus(step, point_minus(recent[1], recent[0]));
    Point straight = point_along(recent[1], step, share);
    bool smooth = point_distance(bend, (Point){0}) < 0.7 * point_distance(step, (Point){0});
    return smooth ? point_along(straight, bend, share * (share - 1) / 2) : straight;
}

void trail_paint(const Trail *trail, const Camera *camera, Canvas *canvas)
{
    Point recent[3] = {POINT_NONE, POINT_NONE, POINT_NONE};
    for (size_t i = 0; i < trail->count; i++) {
        recent[0] = recent[1];
        recent[1] = recent[2];
        recent[2] = camera_project(camera, trail_place(trail, i));
        /* Blocks and letters are too heavy for a solid line not to hide the mechanism. */
        if (canvas->glyphs != GLYPHS_BRAILLE ||
            (double)(trail->count - i) > SOLID_SHARE * (double)trail->capacity) {
            canvas_dot(canvas, recent[2], '.', INK_TRAIL);
            continue;
        }
        int pieces = (int)clamp_between(point_distance(recent[1], recent[2]) / 3, 1, MAX_PIECES);
        for (int piece = 0; piece < pieces; piece++)
            canvas_line(canvas, between(recent, (double)piece / pieces),
                        between(recent, (piece + 1.0) / pieces), INK_TRAIL);
    }
}
