#include "draw/plane.h"

void rectangle_include(Rectangle *area, Point point)
{
    if (!point_is_finite(point))
        return;
    area->low.x = point.x < area->low.x ? point.x : area->low.x;
    area->low.y = point.y < area->low.y ? point.y : area->low.y;
    area->high.x = point.x > area->high.x ? point.x : area->high.x;
    area->high.y = point.y > area->high.y ? point.y : area->high.y;
}

/* Slides `end` towards `other` until its x is between the bounds. It measures from `other`, which
 * stays precise when `end` is very far away, and in halves, which cannot overflow. */
static void pull_in(Point *end, Point other, double low, double high)
{
    double x = clamp_between(end->x, low, high);
    if (x == end->x)
        return;
    double part = (x / 2 - other.x / 2) / (end->x / 2 - other.x / 2);
    *end = (Point){x, 2 * (other.y / 2 + part * (end->y / 2 - other.y / 2))};
}

/* Clips x, then swaps the axes. */
static bool clip_and_turn(Point *from, Point *to, double low, double high)
{
    if ((from->x < low && to->x < low) || (from->x > high && to->x > high) || !(low <= high))
        return false;
    pull_in(from, *to, low, high);
    pull_in(to, *from, low, high);
    *from = (Point){from->y, from->x};
    *to = (Point){to->y, to->x};
    return point_is_finite(*from) && point_is_finite(*to);
}

bool rectangle_clip(Rectangle area, Point *from, Point *to)
{
    if (rectangle_holds(area, *from) && rectangle_holds(area, *to))
        return true;
    return point_is_finite(*from) && point_is_finite(*to) &&
           clip_and_turn(from, to, area.low.x, area.high.x) &&
           clip_and_turn(from, to, area.low.y, area.high.y);
}
