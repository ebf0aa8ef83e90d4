/* Points and rectangles in a plane. */
#ifndef PENDULA_DRAW_PLANE_H
#define PENDULA_DRAW_PLANE_H

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y;
} Point;

typedef struct {
    Point low, high;
} Rectangle;

#define POINT_NONE ((Point){NAN, NAN})
#define RECTANGLE_EMPTY ((Rectangle){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline bool point_is_finite(Point point)
{
    return isfinite(point.x) && isfinite(point.y);
}

static inline Point point_minus(Point a, Point b)
{
    return (Point){a.x - b.x, a.y - b.y};
}

static inline Point point_along(Point start, Point direction, double times)
{
    return (Point){start.x + times * direction.x, start.y + times * direction.y};
}

static inline Point point_rounded(Point point)
{
    return (Point){floor(point.x + 0.5), floor(point.y + 0.5)};
}

static inline double point_distance(Point a, Point b)
{
    Point step = point_minus(a, b);
    return sqrt(step.x * step.x + step.y * step.y);
}

static inline double clamp_between(double value, double low, double high)
{
    return value > high ? high : value >= low ? value : low; /* NaN gives `low` */
}

static inline bool rectangle_holds(Rectangle area, Point point)
{
    return point.x >= area.low.x && point.x <= area.high.x && point.y >= area.low.y &&
           point.y <= area.high.y;
}

static inline Rectangle rectangle_grown(Rectangle area, double margin)
{
    return (Rectangle){{area.low.x - margin, area.low.y - margin},
                       {area.high.x + margin, area.high.y + margin}};
}

/* A point that is not finite is ignored. */
void rectangle_include(Rectangle *area, Point point);

/* Cuts a segment down to its part in the area. False if there is none, or an end is not finite. */
bool rectangle_clip(Rectangle area, Point *from, Point *to);

#endif
