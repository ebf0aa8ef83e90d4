#include "draw/solids.h"

#include "base/number.h"
#include "draw/marks.h"

enum { FACES = 6, CONE_LINES = 3 };

static const double TURN = 2 * NUMBER_PI;

static bool faces_viewer(const Painter *painter, Vector at, Vector outwards)
{
    return vector_dot(outwards, camera_towards_eye(painter->camera, at)) > 0;
}

static void paint_out(const Painter *painter, const Vector *corners, size_t count, Ink ink)
{
    Point points[MAX_ARC_PIECES];
    for (size_t i = 0; i < count; i++)
        points[i] = painter_project(painter, corners[i]);
    if (!painter->is_ghost)
        mark_face(painter->canvas, points, count, ink);
}

static void paint_out_circle(const Painter *painter, Circle circle, Ink ink)
{
    const int pieces = painter_arc_pieces(painter);
    Vector rim[MAX_ARC_PIECES];
    for (int i = 0; i < pieces; i++)
        rim[i] = circle_point(circle, TURN * i / pieces);
    paint_out(painter, rim, (size_t)pieces, ink);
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
            paint_out(painter, sides[f], 4, ink);
    }
    for (int i = 0; shows[0] && !is_hollow && !painter->is_ghost && i < 2; i++)
        painter_stroke(painter, corners[i], corners[i + 2], INK_BOB);
    for (int f = 0; f < FACES; f++) {
        for (int i = 0; shows[f] && i < 4; i++)
            painter_stroke(painter, sides[f][i], sides[f][(i + 1) % 4], ink);
    }
}

/* The points of a sphere that are no higher than `cut` along `axis`. */
typedef struct {
    Vector centre, axis;
    double cut;
} Ball;

static bool is_kept(const Ball *ball, Vector point)
{
    return vector_dot(vector_minus(point, ball->centre), ball->axis) <= ball->cut;
}

static void stroke_on_ball(const Painter *painter, const Ball *ball, Circle circle,
                           bool shows_whole, Ink ink)
{
    const int pieces = painter_arc_pieces(painter);
    const Vector eye = camera_towards_eye(painter->camera, ball->centre);
    Polyline line = polyline_start(painter->canvas, painter->is_ghost ? painter->ghost_ink : ink);
    for (int i = 0; i <= pieces; i++) {
        Vector point = circle_point(circle, TURN * i / pieces);
        bool shows = shows_whole || vector_dot(vector_minus(point, ball->centre), eye) >= 0;
        polyline_to(&line,
                    shows && is_kept(ball, point) ? painter_project(painter, point) : POINT_NONE);
    }
    polyline_end(&line);
}

/* With its equator, and one meridian. */
void paint_sphere(const Painter *painter, const Figure *figure)
{
    const int pieces = painter_arc_pieces(painter);
    const Pose *pose = &figure->pose;
    const Ink ink = figure_ink(figure, INK_BODY);
    const Vector axis = attitude_apply(&pose->attitude, (Vector){0, 0, 1});
    const Vector eye = camera_towards_eye(painter->camera, pose->at);
    const bool is_cut = figure_has(figure, SLOT_HEIGHT) && fabs(pose->height) < fabs(pose->size);
    const Ball ball = {pose->at, axis, is_cut ? pose->height : INFINITY};
    const Circle limb = circle_about(pose->at, eye, pose->size), equator = figure_circle(figure);
    Vector kept[MAX_ARC_PIECES];
    size_t count = 0;
    for (int i = 0; i < pieces; i++) {
        kept[count] = circle_point(limb, TURN * i / pieces);
        count += is_kept(&ball, kept[count]);
    }
    const Circle rim = circle_about(vector_along(pose->at, axis, pose->height), axis,
                                    sqrt(fmax(0, pose->size * pose->size - ball.cut * ball.cut)));
    paint_out(painter, kept, count, ink);
    if (is_cut)
        paint_out_circle(painter, rim, ink);
    if (!painter->is_ghost) {
        const Circle meridian = {pose->at, equator.first, vector_times(axis, pose->size)};
        stroke_on_ball(painter, &ball, meridian, false, ink);
        stroke_on_ball(painter, &ball, equator, false, INK_BOB);
    }
    stroke_on_ball(painter, &ball, limb, true, ink);
    if (is_cut)
        stroke_on_ball(painter, &(Ball){pose->at, axis, INFINITY}, rim, vector_dot(axis, eye) > 0,
                       ink);
}

static bool slope_shows(const Painter *painter, Vector apex, Circle base, double angle)
{
    Vector rim = circle_point(base, angle);
    Vector along = vector_minus(circle_point(base, angle + TURN / 4), base.centre);
    return faces_viewer(painter, rim, vector_cross(along, vector_minus(rim, apex)));
}

void paint_cone(const Painter *painter, const Figure *figure)
{
    const int pieces = painter_arc_pieces(painter);
    const double piece = TURN / pieces;
    const Vector apex = figure->pose.at;
    const Circle base = figure_circle(figure);
    const Ink ink = figure_ink(figure, INK_BODY);
    const bool base_shows = faces_viewer(painter, base.centre, vector_minus(base.centre, apex));
    paint_out_circle(painter, base, ink);
    for (int i = 0; i < pieces; i++) {
        Vector facet[] = {apex, circle_point(base, i * piece), circle_point(base, (i + 1) * piece)};
        paint_out(painter, facet, 3, ink);
    }
    for (int i = 0; i < CONE_LINES && !painter->is_ghost; i++) {
        double angle = TURN * i / CONE_LINES;
        if (base_shows)
            painter_stroke(painter, base.centre, circle_point(base, angle), INK_BOB);
        if (slope_shows(painter, apex, base, angle))
            painter_stroke(painter, apex, circle_point(base, angle), INK_BOB);
    }
    for (int i = 0; i < pieces; i++) {
        Vector rim = circle_point(base, i * piece);
        bool shows = slope_shows(painter, apex, base, (i + 0.5) * piece);
        if (shows || base_shows)
            painter_stroke(painter, rim, circle_point(base, (i + 1) * piece), ink);
        if (shows != slope_shows(painter, apex, base, (i - 0.5) * piece))
            painter_stroke(painter, apex, rim, ink);
    }
}
