#include "draw/vantage.h"

#include "base/number.h"
#include "draw/paint.h"

enum { RIM_POINTS = 24 };

static const double FAR = 2;             /* times the size of the mechanism and its setting */
static const double LEAST_SHARE = 0.2;   /* of its reach, for a mechanism that hardly moves */
static const double LARGEST_BOB = 0.04;  /* of the diagonal, in a view closer than the screen's */
static const double LONGEST_ARROW = 0.2; /* of the diagonal */
static const double MARGIN = 0.06;       /* of the picture's shorter side, for labels and flashes */
static const double SIGHTING_DOTS = 200; /* across the extent, as in a usual picture */

Vantage vantage_start(Viewpoint viewpoint, const Framing *framing)
{
    return (Vantage){.stage = VANTAGE_PLACING,
                     .viewpoint = viewpoint,
                     .whole = EXTENT_EMPTY,
                     .travel = EXTENT_EMPTY,
                     .relative = EXTENT_EMPTY,
                     .framing = *framing,
                     .seen = RECTANGLE_EMPTY};
}

static bool is_following(const Vantage *vantage)
{
    return vector_length(vantage->follows) > 0;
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

static void place(Vantage *vantage, const Figures *figures)
{
    const Vector subject = framing_subject(figures);
    extent_include(&vantage->travel, subject);
    include_poses(&vantage->whole, figures, false, (Vector){0});
    include_poses(&vantage->relative, figures, true, subject);
}

static void aim_at_subject(const Vantage *vantage, const Figures *figures, Camera *camera)
{
    const Vector subject = framing_subject(figures), follows = vantage->follows;
    camera->target = extent_centre(vantage->framing.extent);
    if (is_following(vantage) && isfinite(vector_length(subject)))
        camera->target = vector_along(
            camera->target,
            (Vector){follows.x * subject.x, follows.y * subject.y, follows.z * subject.z}, 1);
}

static void sight_round(Vantage *vantage, const Camera *camera, Point centre, double radius)
{
    rectangle_include(
        &vantage->seen,
        point_along((Point){0}, (Point){centre.x - radius, centre.y - radius}, 1 / camera->scale));
    rectangle_include(
        &vantage->seen,
        point_along((Point){0}, (Point){centre.x + radius, centre.y + radius}, 1 / camera->scale));
}

static void sight_point(Vantage *vantage, const Camera *camera, Vector point)
{
    sight_round(vantage, camera, camera_project(camera, point), 0);
}

/* Seen at a slant, it bulges beyond its farthest points along the axes. What lies far beyond them
 * is on the way to a pole. */
static void sight_curve(Vantage *vantage, const Camera *camera, const Figure *curve)
{
    const Vector middle = extent_centre(vantage->whole);
    const double reach = vector_length(extent_size(vantage->whole)) / 2;
    for (int i = 0; i <= RIM_POINTS; i++) {
        const Vector point = figure_path_at(curve, (double)i / RIM_POINTS);
        if (vector_length(vector_minus(point, middle)) <= reach)
            sight_point(vantage, camera, point);
    }
}

static void sight_figure(Vantage *vantage, const Painter *painter, const Figure *figure)
{
    const Camera *camera = painter->camera;
    Vector points[MAX_OUTLINE];
    for (size_t i = figure_outline(figure, camera->is_3d, points); i-- > 0;)
        sight_point(vantage, camera, points[i]);
    if (figure->kind == DRAW_BOB || figure->kind == DRAW_SPHERE)
        sight_round(vantage, camera, camera_project(camera, figure->pose.at),
                    paint_radius(painter, figure));
    const Circle rim = circle_about(figure->pose.at, (Vector){0}, figure->pose.size);
    for (int i = 0; figure->kind == DRAW_FLOOR && i < RIM_POINTS; i++)
        sight_point(vantage, camera, circle_point(rim, 2 * NUMBER_PI * i / RIM_POINTS));
    if (figure->kind == DRAW_CURVE && camera->is_3d)
        sight_curve(vantage, camera, figure);
    if (figure->kind == DRAW_TRACK)
        sight_point(vantage, camera, (Vector){camera->target.x, figure->pose.at.y, 0});
}

void vantage_survey(Vantage *vantage, const Painter *painter, bool with_forces, Camera *camera)
{
    const Figures *figures = painter->figures;
    if (vantage->stage == VANTAGE_PLACING) {
        place(vantage, figures);
        return;
    }
    aim_at_subject(vantage, figures, camera);
    Vector corners[2];
    for (size_t i = view_corners(figures, is_following(vantage), corners); i-- > 0;)
        sight_point(vantage, camera, corners[i]);
    for (const Figure *figure = figures->all; figure < figures->all + figures->count; figure++) {
        if (must_show(figures, figure, is_following(vantage)))
            sight_figure(vantage, painter, figure);
        Point tail, tip;
        if (with_forces && figure->kind == DRAW_ARROW &&
            paint_arrow_ends(painter, figure, &tail, &tip))
            sight_round(vantage, camera, tip, 0);
    }
}

static Vector choose(Vector follows, Vector if_following, Vector otherwise)
{
    return (Vector){follows.x > 0 ? if_following.x : otherwise.x,
                    follows.y > 0 ? if_following.y : otherwise.y,
                    follows.z > 0 ? if_following.z : otherwise.z};
}

static double least_size(const Vantage *vantage)
{
    return LEAST_SHARE * vector_length(extent_size(vantage->framing.first));
}

static void take_stand(Vantage *vantage, Camera *camera)
{
    const Vector travel = extent_size(vantage->travel);
    const double far = FAR * fmax(extent_longest_side(vantage->relative),
                                  extent_longest_side(vantage->framing.first));
    if (vantage->viewpoint.may_follow)
        vantage->follows = (Vector){travel.x > far, travel.y > far, travel.z > far};
    if (camera->is_3d)
        vantage->follows.x = vantage->follows.y = fmax(vantage->follows.x, vantage->follows.y);
    const Extent extent = {choose(vantage->follows, vantage->relative.low, vantage->whole.low),
                           choose(vantage->follows, vantage->relative.high, vantage->whole.high)};
    if (extent.low.x <= extent.high.x)
        vantage->framing.extent = extent;
    const double diagonal =
        fmax(vector_length(extent_size(vantage->framing.extent)), least_size(vantage));
    vantage->framing.bob_radius = fmin(vantage->framing.bob_radius, LARGEST_BOB * diagonal);
    vantage->longest_arrow = LONGEST_ARROW * diagonal;
    camera_stand(camera, diagonal, vantage->viewpoint.azimuth, vantage->viewpoint.elevation);
    camera->centre = (Point){0};
    camera->scale = SIGHTING_DOTS / diagonal;
}

void vantage_end_stage(Vantage *vantage, Camera *camera)
{
    if (vantage->stage == VANTAGE_PLACING) {
        take_stand(vantage, camera);
        vantage->stage = VANTAGE_SIGHTING;
        return;
    }
    Rectangle *seen = &vantage->seen;
    if (!(seen->low.x <= seen->high.x))
        *seen = (Rectangle){0};
    const Point size = point_minus(seen->high, seen->low);
    *seen = rectangle_grown(*seen, fmax(0, least_size(vantage) - fmax(size.x, size.y)) / 2);
    vantage->stage = VANTAGE_READY;
}

static Point middle_of(Rectangle area)
{
    return point_along(area.low, point_minus(area.high, area.low), 0.5);
}

void vantage_aim(const Vantage *vantage, const Figures *figures, Rectangle area, Camera *camera)
{
    const Point room = point_minus(area.high, area.low), pan = vantage->viewpoint.pan;
    const Point span = point_minus(vantage->seen.high, vantage->seen.low);
    const double margins = 2 * MARGIN * fmin(room.x, room.y);
    aim_at_subject(vantage, figures, camera);
    camera->scale =
        vantage->viewpoint.zoom * fmin((room.x - margins) / span.x, (room.y - margins) / span.y);
    camera->centre = point_along(middle_of(area), middle_of(vantage->seen), -camera->scale);
    camera->centre = point_along(camera->centre, (Point){-pan.x * room.x, pan.y * room.y}, 1);
}

double vantage_aspect(const Vantage *vantage)
{
    const Point size = point_minus(vantage->seen.high, vantage->seen.low);
    return is_following(vantage) ? NAN : size.x / size.y;
}
