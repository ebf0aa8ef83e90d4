#include "draw/geometry.h"

#include "base/number.h"
#include "base/quantile.h"

Circle circle_about(Vector centre, Vector axis, double radius)
{
    axis = vector_length(axis) > 0 ? vector_unit(axis) : (Vector){0, 0, 1};
    Vector level = fabs(axis.z) > 0.999 ? (Vector){1, 0, 0} : (Vector){-axis.y, axis.x, 0};
    Vector across = vector_along(level, axis, -vector_dot(level, axis));
    Vector first = vector_times(vector_unit(across), radius);
    return (Circle){centre, first, vector_cross(axis, first)};
}

Vector circle_point(Circle circle, double angle)
{
    return vector_along(vector_along(circle.centre, circle.first, cos(angle)), circle.second,
                        sin(angle));
}

Circle figure_circle(const Figure *figure)
{
    const Pose *pose = &figure->pose;
    const bool is_cone = figure->kind == DRAW_CONE;
    Vector axis =
        is_cone ? attitude_undo(&pose->attitude, vector_minus(pose->to, pose->at)) : pose->vector;
    Circle own = circle_about((Vector){0}, axis, pose->size);
    return (Circle){
        is_cone ? pose->to : pose->at,
        attitude_apply(&pose->attitude, circle_point(own, pose->angle)),
        attitude_apply(&pose->attitude, circle_point(own, pose->angle + NUMBER_PI / 2))};
}

size_t figure_corners(const Figure *figure, Vector corners[BOX_CORNERS])
{
    const Pose *pose = &figure->pose;
    double height = figure_has(figure, SLOT_HEIGHT) ? pose->height : pose->size;
    Vector along = {cos(pose->angle), sin(pose->angle), 0}, across = {-along.y, along.x, 0};
    for (int i = 0; i < BOX_CORNERS; i++) {
        Vector own = {0, 0, (i < 4 ? 0.5 : -0.5) * pose->vector.z};
        own = vector_along(own, along, (i % 4 == 1 || i % 4 == 2 ? 0.5 : -0.5) * pose->size);
        own = vector_along(own, across, (i % 4 < 2 ? -0.5 : 0.5) * height);
        corners[i] = vector_along(pose->at, attitude_apply(&pose->attitude, own), 1);
    }
    return pose->vector.z == 0 ? 4 : BOX_CORNERS;
}

static size_t round_outline(Vector centre, double radius, bool is_upright, Vector *points)
{
    const Vector radii[] = {{radius, 0, 0}, {0, radius, 0}, {0, 0, radius}};
    const size_t count = is_upright ? 6 : 4;
    for (size_t i = 0; i < count; i++)
        points[i] = vector_along(centre, radii[i / 2], i % 2 ? 1 : -1);
    return count;
}

/* Its farthest points along the axes. Where it races off towards a pole it is left out, or that
 * would dwarf the rest. */
static size_t curve_outline(const Figure *figure, Vector points[MAX_OUTLINE])
{
    enum { STEPS = 64, SIDES = 6 };
    const double fastest = 24; /* times the median speed */
    const Vector sides[SIDES] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                 {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    Vector places[STEPS + 1];
    double steps[STEPS];
    size_t step_count = 0, count = 0;
    for (size_t i = 0; i <= STEPS; i++) {
        places[i] = figure_path_at(figure, (double)i / STEPS);
        const double step = i ? vector_length(vector_minus(places[i], places[i - 1])) : 0;
        if (step > 0 && isfinite(step))
            steps[step_count++] = step;
    }
    if (step_count == 0)
        return 0;
    const double median = quantile(steps, step_count, 0.5);
    for (size_t i = 0; i <= STEPS; i++) {
        const double before = vector_length(vector_minus(places[i], places[i ? i - 1 : 1]));
        const double after =
            vector_length(vector_minus(places[i], places[i < STEPS ? i + 1 : i - 1]));
        if (!(fmin(before, after) <= fastest * median))
            continue;
        for (size_t k = 0; k < SIDES; k++) {
            if (count == 0 || vector_dot(vector_minus(places[i], points[k]), sides[k]) > 0)
                points[k] = places[i];
        }
        count = SIDES;
    }
    return count;
}

size_t figure_outline(const Figure *figure, bool is_3d, Vector points[MAX_OUTLINE])
{
    const Pose *pose = &figure->pose;
    const ShapeKind kind = figure->kind;
    points[0] = pose->at;
    points[1] = pose->to;
    if (kind == DRAW_BOX || kind == DRAW_CART)
        return figure_corners(figure, points);
    if (kind == DRAW_CONE || (kind == DRAW_RING && is_3d)) {
        for (int i = 1; i < MAX_OUTLINE; i++)
            points[i] = circle_point(figure_circle(figure), 2 * NUMBER_PI * i / (MAX_OUTLINE - 1));
        return MAX_OUTLINE;
    }
    if (figure_is_body(figure) || kind == DRAW_FLOOR)
        return round_outline(pose->at, pose->size, is_3d && kind != DRAW_FLOOR, points);
    if (kind == DRAW_CURVE)
        return curve_outline(figure, points);
    if (kind == DRAW_VIEW)
        return 0;
    return figure_has(figure, SLOT_TO) ? 2 : kind == DRAW_PIVOT || kind == DRAW_TRAIL;
}
