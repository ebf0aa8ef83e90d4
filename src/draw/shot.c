#include "draw/shot.h"

#include "base/number.h"
#include "draw/paint.h"

enum { RIM_POINTS = 24 };

static const double FAR = 2;             /* times the mechanism's size */
static const double LEAST_SHARE = 0.2;   /* of its reach, for a mechanism that hardly moves */
static const double MARGIN = 0.06;       /* of the picture's shorter side, for arrows and labels */
static const double SIGHTING_DOTS = 200; /* across the extent, as in a usual picture */

Shot shot_start(Viewpoint viewpoint, const Framing *framing)
{
    return (Shot){.stage = SHOT_PLACING,
                  .viewpoint = viewpoint,
                  .whole = EXTENT_EMPTY,
                  .travel = EXTENT_EMPTY,
                  .relative = EXTENT_EMPTY,
                  .framing = *framing,
                  .seen = RECTANGLE_EMPTY};
}

static bool is_following(const Shot *shot)
{
    return vector_length(shot->follows) > 0;
}

/* A model's own view says how much of its setting to show. One in space is only a rough box. */
static const Figure *flat_view(const Figures *figures)
{
    return figures->is_3d ? NULL : figures_find(figures, DRAW_VIEW);
}

static bool must_show(const Figures *figures, const Figure *figure, bool following)
{
    if (figure->moves || figure->turns)
        return true;
    return !following && !(flat_view(figures) && paint_layer(figure) == LAYER_SETTING);
}

/* Those of the flat view, if there is one. */
static size_t view_corners(const Figures *figures, bool following, Vector corners[2])
{
    const Figure *view = flat_view(figures);
    if (!view || (following && !figure_has(view, SLOT_VECTOR)))
        return 0;
    corners[0] = vector_along(view->pose.at, view->pose.vector, 1);
    corners[1] = vector_along(view->pose.to, view->pose.vector, 1);
    return 2;
}

static void include_poses(Extent *extent, const Figures *figures, bool following, Vector origin)
{
    Vector points[MAX_OUTLINE];
    for (size_t i = view_corners(figures, following, points); i-- > 0;)
        extent_include(extent, vector_minus(points[i], origin));
    for (const Figure *figure = figures->all; figure < figures->all + figures->count; figure++) {
        if (!must_show(figures, figure, following))
            continue;
        for (size_t i = figure_outline(figure, figures->is_3d, points); i-- > 0;)
            extent_include(extent, vector_minus(points[i], origin));
    }
}

static void place(Shot *shot, const Figures *figures)
{
    const Vector subject = framing_subject(figures);
    extent_include(&shot->travel, subject);
    include_poses(&shot->whole, figures, false, (Vector){0});
    include_poses(&shot->relative, figures, true, subject);
}

static void aim_at_subject(const Shot *shot, const Figures *figures, Camera *camera)
{
    const Vector subject = framing_subject(figures), follows = shot->follows;
    camera->target = extent_centre(shot->framing.extent);
    if (is_following(shot) && isfinite(vector_length(subject)))
        camera->target = vector_along(
            camera->target,
            (Vector){follows.x * subject.x, follows.y * subject.y, follows.z * subject.z}, 1);
}

static void sight_round(Shot *shot, const Camera *camera, Point centre, double radius)
{
    rectangle_include(
        &shot->seen,
        point_along((Point){0}, (Point){centre.x - radius, centre.y - radius}, 1 / camera->scale));
    rectangle_include(
        &shot->seen,
        point_along((Point){0}, (Point){centre.x + radius, centre.y + radius}, 1 / camera->scale));
}

static void sight_point(Shot *shot, const Camera *camera, Vector point)
{
    sight_round(shot, camera, camera_project(camera, point), 0);
}

static void sight_figure(Shot *shot, const Painter *painter, const Figure *figure)
{
    const Camera *camera = painter->camera;
    Vector points[MAX_OUTLINE];
    for (size_t i = figure_outline(figure, camera->is_3d, points); i-- > 0;)
        sight_point(shot, camera, points[i]);
    if (figure->kind == DRAW_BOB || figure->kind == DRAW_SPHERE)
        sight_round(shot, camera, camera_project(camera, figure->pose.at),
                    paint_radius(painter, figure));
    const Circle rim = circle_about(figure->pose.at, (Vector){0}, figure->pose.size);
    for (int i = 0; figure->kind == DRAW_FLOOR && i < RIM_POINTS; i++)
        sight_point(shot, camera, circle_point(rim, 2 * NUMBER_PI * i / RIM_POINTS));
    if (figure->kind == DRAW_TRACK)
        sight_point(shot, camera, (Vector){camera->target.x, figure->pose.at.y, 0});
}

void shot_survey(Shot *shot, const Painter *painter, Camera *camera)
{
    const Figures *figures = painter->figures;
    if (shot->stage == SHOT_PLACING) {
        place(shot, figures);
        return;
    }
    aim_at_subject(shot, figures, camera);
    Vector corners[2];
    for (size_t i = view_corners(figures, is_following(shot), corners); i-- > 0;)
        sight_point(shot, camera, corners[i]);
    for (const Figure *figure = figures->all; figure < figures->all + figures->count; figure++) {
        if (must_show(figures, figure, is_following(shot)))
            sight_figure(shot, painter, figure);
    }
}

static Vector choose(Vector follows, Vector if_following, Vector otherwise)
{
    return (Vector){follows.x > 0 ? if_following.x : otherwise.x,
                    follows.y > 0 ? if_following.y : otherwise.y,
                    follows.z > 0 ? if_following.z : otherwise.z};
}

static double least_size(const Shot *shot)
{
    return LEAST_SHARE * vector_length(extent_size(shot->framing.first));
}

static void take_stand(Shot *shot, Camera *camera)
{
    const Vector travel = extent_size(shot->travel), size = extent_size(shot->relative);
    const double far = FAR * fmax(fmax(size.x, size.y), fmax(size.z, least_size(shot)));
    if (shot->viewpoint.may_follow)
        shot->follows = (Vector){travel.x > far, travel.y > far, travel.z > far};
    if (camera->is_3d)
        shot->follows.x = shot->follows.y = fmax(shot->follows.x, shot->follows.y);
    const Extent extent = {choose(shot->follows, shot->relative.low, shot->whole.low),
                           choose(shot->follows, shot->relative.high, shot->whole.high)};
    if (extent.low.x <= extent.high.x)
        shot->framing.extent = extent;
    const double diagonal =
        fmax(vector_length(extent_size(shot->framing.extent)), least_size(shot));
    camera_stand(camera, diagonal, shot->viewpoint.azimuth, shot->viewpoint.elevation);
    camera->centre = (Point){0};
    camera->scale = SIGHTING_DOTS / diagonal;
}

void shot_end_stage(Shot *shot, Camera *camera)
{
    if (shot->stage == SHOT_PLACING) {
        take_stand(shot, camera);
        shot->stage = SHOT_SIGHTING;
        return;
    }
    Rectangle *seen = &shot->seen;
    if (!(seen->low.x <= seen->high.x))
        *seen = (Rectangle){0};
    const Point size = point_minus(seen->high, seen->low);
    *seen = rectangle_grown(*seen, fmax(0, least_size(shot) - fmax(size.x, size.y)) / 2);
    shot->stage = SHOT_READY;
}

static Point middle_of(Rectangle area)
{
    return point_along(area.low, point_minus(area.high, area.low), 0.5);
}

void shot_aim(const Shot *shot, const Figures *figures, Rectangle area, Camera *camera)
{
    const Point room = point_minus(area.high, area.low), pan = shot->viewpoint.pan;
    const Point span = point_minus(shot->seen.high, shot->seen.low);
    const double margins = 2 * MARGIN * fmin(room.x, room.y);
    aim_at_subject(shot, figures, camera);
    camera->scale =
        shot->viewpoint.zoom * fmin((room.x - margins) / span.x, (room.y - margins) / span.y);
    camera->centre = point_along(middle_of(area), middle_of(shot->seen), -camera->scale);
    camera->centre = point_along(camera->centre, (Point){-pan.x * room.x, pan.y * room.y}, 1);
}
