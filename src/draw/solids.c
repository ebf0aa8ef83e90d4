#include "draw/solids.h"

#include "base/number.h"
#include "draw/marks.h"

enum { FACES = 6, CONE_LINES = 3 };

static const double TURN = 2 * NUMBER_PI;

static bool faces_viewer(const Painter *painter, Vector at, Vector outwards)
{
    return vector_dot(outwards, camera_towards_eye(painter->camera, at)) > 0;
}

static void paint_out(const Painter *painter, const Vector *corners, size_t count)
{
    Point points[ARC_PIECES];
    for (size_t i = 0; i < count; i++)
        points[i] = painter_project(painter, corners[i]);
    if (!painter->is_ghost)
        mark_clear_polygon(painter->canvas, points, count);
}

static void paint_out_circle(const Painter *painter, Circle circle)
{
    Vector rim[ARC_PIECES];
    for (int i = 0; i < ARC_PIECES; i++)
        rim[i] = circle_point(circle, TURN * i / ARC_PIECES);
    paint_out(painter, rim, ARC_PIECES);
}

/* The face towards +z is crossed, or the box would look the same after each half turn. */
void paint_block(const Painter *painter, const Figure *figure)
{
    static const int faces[FACES][4] = {{0, 1, 2, 3}, {4, 5, 6, 7}, {0, 1, 5, 4},
                                        {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}};
    const bool is_hollow = figure->pose.style == BOX_HOLLOW;
    const Ink ink = figure_ink(figure, INK_BODY);
    Vector corners[BOX_CORNERS], sides[FACES][4];
    bool shows[FACES];
    figure_corners(figure, corners);
    for (int f = 0; f < FACES; f++) {
        for (int i = 0; i < 4; i++)
            sides[f][i] = corners[faces[f][i]];
        Vector middle = vector_times(vector_along(sides[f][0], sides[f][2], 1), 0.5);
        shows[f] =
            is_hollow || faces_viewer(painter, middle, vector_minus(middle, figure->pose.at));
        if (!is_hollow)
            paint_out(painter, sides[f], 4);
    }
    for (int i = 0; shows[0] && !is_hollow && !painter->is_ghost && i < 2; i++)
        painter_stroke(painter, corners[i], corners[i + 2], INK_BOB);
    for (int f = 0; f < FACES; f++) {
        for (int i = 0; shows[f] && i < 4; i++)
            painter_stroke(painter, sides[f][i], sides[f][(i + 1) % 4], ink);
    }
}

static void stroke_near_half(const Painter *painter, Circle circle, Ink ink)
{
    Vector eye = camera_towards_eye(painter->camera, circle.centre);
    double nearest = atan2(vector_dot(circle.second, eye), vector_dot(circle.first, eye));
    painter_arc(painter, circle, nearest - TURN / 4, nearest + TURN / 4, ink);
}

/* With its equator, and one meridian. */
void paint_sphere(const Painter *painter, const Figure *figure)
{
    const Pose *pose = &figure->pose;
    const Ink ink = figure_ink(figure, INK_BODY);
    Circle limb = circle_about(pose->at, camera_towards_eye(painter->camera, pose->at), pose->size);
    paint_out_circle(painter, limb);
    if (!painter->is_ghost) {
        Circle equator = figure_circle(figure);
        Vector pole = vector_times(vector_cross(equator.first, equator.second), 1 / pose->size);
        stroke_near_half(painter, (Circle){pose->at, equator.first, pole}, ink);
        stroke_near_half(painter, equator, INK_BOB);
    }
    painter_arc(painter, limb, 0, TURN, ink);
}

static bool slope_shows(const Painter *painter, Vector apex, Circle base, double angle)
{
    Vector rim = circle_point(base, angle);
    Vector along = vector_minus(circle_point(base, angle + TURN / 4), base.centre);
    return faces_viewer(painter, rim, vector_cross(along, vector_minus(rim, apex)));
}

void paint_cone(const Painter *painter, const Figure *figure)
{
    const double piece = TURN / ARC_PIECES;
    const Vector apex = figure->pose.at;
    const Circle base = figure_circle(figure);
    const Ink ink = figure_ink(figure, INK_BODY);
    const bool base_shows = faces_viewer(painter, base.centre, vector_minus(base.centre, apex));
    paint_out_circle(painter, base);
    for (int i = 0; i < ARC_PIECES; i++) {
        Vector facet[] = {apex, circle_point(base, i * piece), circle_point(base, (i + 1) * piece)};
        paint_out(painter, facet, 3);
    }
    for (int i = 0; i < CONE_LINES && !painter->is_ghost; i++) {
        double angle = TURN * i / CONE_LINES;
        if (base_shows)
            painter_stroke(painter, base.centre, circle_point(base, angle), INK_BOB);
        if (slope_shows(painter, apex, base, angle))
            painter_stroke(painter, apex, circle_point(base, angle), INK_BOB);
    }
    for (int i = 0; i < ARC_PIECES; i++) {
        Vector rim = circle_point(base, i * piece);
        bool shows = slope_shows(painter, apex, base, (i + 0.5) * piece);
        if (shows || base_shows)
            painter_stroke(painter, rim, circle_point(base, (i + 1) * piece), ink);
        if (shows != slope_shows(painter, apex, base, (i - 0.5) * piece))
            painter_stroke(painter, apex, rim, ink);
    }
}
