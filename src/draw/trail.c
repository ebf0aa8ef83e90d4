#include "draw/trail.h"

#include "draw/dashes.h"

enum { MAX_PIECES = 16, CORNERS_PER_SPECK = 2 };

Trail trail_create(Arena *arena, size_t capacity)
{
    return (Trail){.line = ARENA_NEW(arena, Waypoint, capacity),
                   .capacity = capacity,
                   .specks = ARENA_NEW(arena, Waypoint, capacity / CORNERS_PER_SPECK),
                   .stride = 1};
}

void trail_clear(Trail *trail)
{
    trail->count = trail->speck_count = trail->retired = 0;
    trail->stride = 1;
}

static Waypoint *corner_at(const Trail *trail, size_t index)
{
    return &trail->line[(trail->first + index) % trail->capacity];
}

const Waypoint *trail_corner(const Trail *trail, size_t index)
{
    return corner_at(trail, index);
}

void trail_rewind(Trail *trail, double time)
{
    while (trail->count > 0 && corner_at(trail, trail->count - 1)->time >= time)
        trail->count--;
    while (trail->speck_count > 0 && trail->specks[trail->speck_count - 1].time >= time)
        trail->speck_count--;
    trail->error = (Vector){INFINITY, INFINITY, INFINITY};
}

static void retire_oldest(Trail *trail)
{
    if (trail->speck_count == trail->capacity / CORNERS_PER_SPECK) {
        trail->speck_count /= 2;
        trail->stride *= 2;
        for (size_t i = 0; i < trail->speck_count; i++)
            trail->specks[i] = trail->specks[2 * i];
    }
    if (trail->retired++ % trail->stride == 0)
        trail->specks[trail->speck_count++] = *corner_at(trail, 0);
    trail->first = (trail->first + 1) % trail->capacity;
    trail->count--;
}

/* Drops the last corner if steady motion from the one before it to `next` passes it closely at its
 * own time. Each drop moves the chord, so the distances add up. */
static bool drop_last(Trail *trail, const Waypoint *next, Vector tolerance)
{
    if (trail->count < 2)
        return false;
    const Waypoint *from = corner_at(trail, trail->count - 2);
    const Waypoint *last = corner_at(trail, trail->count - 1);
    const Vector miss =
        vector_along(vector_minus(from->place, last->place), vector_minus(next->place, from->place),
                     (last->time - from->time) / (next->time - from->time));
    const Vector error =
        vector_along(trail->error, (Vector){fabs(miss.x), fabs(miss.y), fabs(miss.z)}, 1);
    if (!(error.x <= tolerance.x && error.y <= tolerance.y && error.z <= tolerance.z))
        return false;
    trail->error = error;
    trail->count--;
    return true;
}

void trail_add(Trail *trail, double time, Vector place, Vector tolerance)
{
    Waypoint next = {.place = place, .time = time};
    if (trail->capacity == 0)
        return;
    next.is_straight = drop_last(trail, &next, tolerance);
    if (!next.is_straight)
        trail->error = (Vector){0};
    if (trail->count > 0) {
        const Waypoint *last = corner_at(trail, trail->count - 1);
        const double step = vector_length(vector_minus(place, last->place));
        next.travelled = last->travelled + (isfinite(step) ? step : 0);
    }
    if (trail->count == trail->capacity)
        retire_oldest(trail);
    *corner_at(trail, trail->count++) = next;
}

/* How far the point had travelled by then; minus infinity if that is before the line. */
static double travelled_by(const Trail *trail, double time)
{
    size_t index = trail->count;
    while (index > 0 && corner_at(trail, index - 1)->time > time)
        index--;
    if (index == 0)
        return -INFINITY;
    const Waypoint *from = corner_at(trail, index - 1);
    if (index == trail->count)
        return from->travelled;
    const Waypoint *to = corner_at(trail, index);
    return from->travelled +
           (to->travelled - from->travelled) * (time - from->time) / (to->time - from->time);
}

/* The way to a corner from the one before it. */
typedef struct {
    Vector start, step, bend;
    double travelled, length;
} Leg;

/* Between rows that are far apart it is the parabola through three of them, unless the velocity
 * jumps. It needs no later place, so it never changes once it is drawn. */
static Leg leg_to(const Trail *trail, size_t index)
{
    const double largest_change = 0.7; /* of the velocity, as a share of it */
    const Waypoint *from = corner_at(trail, index - 1), *to = corner_at(trail, index);
    Leg leg = {.start = from->place,
               .step = vector_minus(to->place, from->place),
               .travelled = from->travelled,
               .length = to->travelled - from->travelled};
    if (to->is_straight || index < 2)
        return leg;
    const Waypoint *before = corner_at(trail, index - 2);
    const double duration = to->time - from->time;
    const Vector change = vector_along(leg.step, vector_minus(from->place, before->place),
                                       -duration / (from->time - before->time));
    if (vector_length(change) < largest_change * leg.length)
        leg.bend = vector_times(change, duration / (to->time - before->time));
    return leg;
}

static Point leg_point(const Leg *leg, const Camera *camera, double share)
{
    return camera_project(camera, vector_along(vector_along(leg->start, leg->step, share),
                                               leg->bend, share * (share - 1)));
}

/* The part between two shares of it. Without `line` it is dotted. */
static void paint_leg(const Leg *leg, double from, double to, const Camera *camera, Canvas *canvas,
                      Polyline *line)
{
    const int pieces =
        (int)clamp_between(1 + sqrt(2 * vector_length(leg->bend) * camera->scale), 1, MAX_PIECES);
    Stretch stretch = {.to = leg_point(leg, camera, from),
                       .end = (leg->travelled + from * leg->length) * camera->scale};
    if (line && !point_is_finite(line->latest))
        polyline_to(line, stretch.to);
    for (int piece = 1; piece <= pieces; piece++) {
        const double share = from + (to - from) * piece / pieces;
        stretch = (Stretch){stretch.to, leg_point(leg, camera, share), stretch.end,
                            (leg->travelled + share * leg->length) * camera->scale};
        if (line)
            polyline_to(line, stretch.to);
        else
            dashes_dot(canvas, stretch, INK_TRAIL);
    }
}

void trail_paint(const Trail *trail, TrailSpan span, const Camera *camera, Canvas *canvas)
{
    if (trail->count == 0)
        return;
    const double end = corner_at(trail, trail->count - 1)->travelled;
    const double start = fmax(travelled_by(trail, span.since), end - span.longest);
    double solid =
        fmax(travelled_by(trail, span.solid_since), end - TRAIL_SOLID_SHARE * span.longest);
    /* Blocks and letters are too heavy for a solid line not to hide the mechanism. */
    if (canvas->glyphs != GLYPHS_BRAILLE)
        solid = INFINITY;
    for (size_t i = trail->speck_count; i-- > 0;) {
        const Waypoint *speck = &trail->specks[i];
        if (speck->time < span.since || speck->travelled < start)
            break;
        canvas_dot(canvas, camera_project(camera, speck->place), '.', INK_TRAIL);
    }
    size_t index = trail->count;
    while (index > 1 && corner_at(trail, index - 1)->travelled > start)
        index--;
    Polyline line = polyline_start(canvas, INK_TRAIL);
    for (; index < trail->count; index++) {
        const Leg leg = leg_to(trail, index);
        if (!(leg.length > 0)) {
            polyline_end(&line);
            continue;
        }
        const double from = clamp_between((start - leg.travelled) / leg.length, 0, 1);
        const double turn = clamp_between((solid - leg.travelled) / leg.length, from, 1);
        if (from < turn)
            paint_leg(&leg, from, turn, camera, canvas, NULL);
        if (turn < 1)
            paint_leg(&leg, turn, 1, camera, canvas, &line);
    }
    polyline_end(&line);
}
