/* Where a point has been during a whole run, in bounded memory. The latest part is kept as a line,
 * with as few corners as a tolerance allows, and all before that as an even sample of them. */
#ifndef PENDULA_DRAW_TRAIL_H
#define PENDULA_DRAW_TRAIL_H

#include "base/arena.h"
#include "draw/camera.h"

typedef struct {
    Vector place;
    double time;
    double travelled; /* along the trail */
    bool is_straight; /* places were left out on the way here, for lying on the chord */
} Waypoint;

/* Zeroed, it has no room, and stays empty. */
typedef struct {
    Waypoint *line; /* a ring */
    size_t capacity, count, first;
    Vector error; /* a bound on how far the last chord is from the places left out of it */
    Waypoint *specks;
    size_t speck_count;
    size_t retired, stride; /* one in `stride` of the corners that leave the line is a speck */
} Trail;

/* The part to show. It is solid back to `solid_since`, and dotted back to `since`. */
typedef struct {
    double since, solid_since;
    double longest; /* in space; may be infinite */
} TrailSpan;

/* The share of a trail that is solid, unless it shows the whole run. */
#define TRAIL_SOLID_SHARE 0.4

/* With room for that many corners, at least 4. Failure shows in the arena. */
Trail trail_create(Arena *arena, size_t capacity);
void trail_clear(Trail *trail);
/* Forgets that time and all after it. */
void trail_rewind(Trail *trail, double time);
/* Times must rise. `tolerance` is for each axis. A place that is not finite breaks the line. */
void trail_add(Trail *trail, double time, Vector place, Vector tolerance);

/* 0 is the oldest of the line. */
const Waypoint *trail_corner(const Trail *trail, size_t index);
void trail_paint(const Trail *trail, TrailSpan span, const Camera *camera, Canvas *canvas);

#endif
