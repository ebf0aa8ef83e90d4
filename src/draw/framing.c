#include "draw/framing.h"

#include <string.h>

#include "base/linear.h"
#include "base/number.h"
#include "draw/geometry.h"

enum { SAMPLES = 96, ALIGNED_SAMPLES = 8 };

static const double GROWTH = 0.15;     /* of the extent, added beyond a point that leaves it */
static const double RUNAWAY = 2.5;     /* times the first extent */
static const double FARTHEST = 1e100;  /* beyond this, squares would overflow */
static const double BOB_SHARE = 0.052; /* of the mean side of the extent */

Vector extent_centre(Extent extent)
{
    return vector_times(vector_along(extent.low, extent.high, 1), 0.5);
}

Vector extent_size(Extent extent)
{
    return vector_minus(extent.high, extent.low);
}

double extent_longest_side(Extent extent)
{
    Vector size = extent_size(extent);
    return fmax(size.x, fmax(size.y, size.z));
}

static void widen(double *low, double *high, double value, double beyond)
{
    *low = value < *low ? value - beyond : *low;
    *high = value > *high ? value + beyond : *high;
}

static void include_point(Extent *extent, Vector point, double beyond)
{
    if (!(vector_length(point) < FARTHEST))
        return;
    widen(&extent->low.x, &extent->high.x, point.x, beyond);
    widen(&extent->low.y, &extent->high.y, point.y, beyond);
    widen(&extent->low.z, &extent->high.z, point.z, beyond);
}

void extent_include(Extent *extent, Vector point)
{
    include_point(extent, point, 0);
}

static const Figure *followed_view(const Figures *figures)
{
    const Figure *view = figures_find(figures, DRAW_VIEW);
    return view && figure_has(view, SLOT_VECTOR) ? view : NULL;
}

static Extent extent_of_poses(const Figures *figures, Extent extent)
{
    for (size_t f = 0; f < figures->count; f++) {
        Vector points[MAX_OUTLINE];
        size_t count = figure_outline(&figures->all[f], figures->is_3d, points);
        for (size_t i = 0; i < count; i++)
            include_point(&extent, points[i], 0);
        if (figures->all[f].kind == DRAW_TRACK) {
            Vector at = figures->all[f].pose.at;
            widen(&extent.low.y, &extent.high.y, isfinite(at.y) ? at.y : extent.low.y, 0);
        }
    }
    return extent;
}

/* Where the start velocities lead in a moment: for a point that sets out from the origin, that is
 * the only hint of a scale. */
static Extent extent_after_start(Figures *figures, const Setup *setup, double *row, Extent extent)
{
    const double moment = 0.1;
    size_t count = figures->model->description.coordinate_count;
    for (size_t i = 0; i < count; i++)
        row[columns_of(figures->model).state + i] =
            setup->start[i] + moment * setup->start[count + i];
    figures_place(figures, setup->parameters, row);
    return extent_of_poses(figures, extent);
}

static void scatter_quaternion(double quaternion[4], int sample)
{
    for (int i = 0; i < 4; i++)
        quaternion[i] = sin((sample + 1) * sqrt(2.1 + i));
    const double length = sqrt(linear_dot(quaternion, quaternion, 4));
    for (int i = 0; i < 4; i++)
        quaternion[i] /= length;
}

/* First with all the angles equal, which stretches a chain out, then with scattered ones. */
static Extent reach(Figures *figures, const Setup *setup, double *row)
{
    const Description *description = &figures->model->description;
    double *coordinates = row + columns_of(figures->model).state;
    Extent extent = extent_of_poses(figures, EXTENT_EMPTY);
    for (int sample = 0; sample < SAMPLES; sample++) {
        for (size_t i = 0; i < description->coordinate_count; i++) {
            double turns = sample < ALIGNED_SAMPLES ? (double)sample / ALIGNED_SAMPLES
                                                    : fmod(sample * sqrt(2.1 + (double)i), 1);
            if (description->variables[i].is_angle)
                coordinates[i] = 2 * NUMBER_PI * turns;
        }
        for (size_t i = 0; i < description->orientation_count; i++)
            scatter_quaternion(coordinates + description->orientations[i].coordinate,
                               sample + (int)i * SAMPLES);
        figures_place(figures, setup->parameters, row);
        extent = extent_of_poses(figures, extent);
    }
    return extent_longest_side(extent) > 0 ? extent
                                           : extent_after_start(figures, setup, row, extent);
}

static Extent extent_about(Vector centre, Vector size)
{
    return (Extent){vector_along(centre, size, -0.5), vector_along(centre, size, 0.5)};
}

/* Gives a point or a sliver some room. */
static Extent fill_out(Extent extent, bool is_3d)
{
    if (!(extent.low.x <= extent.high.x))
        extent = (Extent){0};
    Vector centre = extent_centre(extent), size = extent_size(extent);
    double longest = extent_longest_side(extent), distance = vector_length(centre);
    double least = longest > 1e-9 * distance ? longest / 4 : distance > 0 ? distance : 1;
    size = (Vector){fmax(size.x, least), fmax(size.y, least), is_3d ? fmax(size.z, least) : 0};
    if (is_3d)
        size.x = size.y = fmax(size.x, size.y);
    return extent_about(centre, size);
}

/* A fifth of the shortest rod, or less if bobs of no set size would then run together. */
static double clearance(const Figures *figures)
{
    const double rod_share = 0.2, spacing_share = 0.4;
    double least = INFINITY;
    const Figure *previous = NULL;
    for (size_t f = 0; f < figures->count; f++) {
        const Figure *figure = &figures->all[f];
        const Pose *pose = &figure->pose;
        double room = 0;
        if (figure->kind == DRAW_ROD)
            room = rod_share * vector_length(vector_minus(pose->to, pose->at));
        if (figure->kind == DRAW_BOB && figure_has(figure, SLOT_COLOUR)) {
            if (previous)
                room = spacing_share * vector_length(vector_minus(pose->at, previous->pose.at));
            previous = figure;
        }
        if (room > 0)
            least = fmin(least, room);
    }
    return least;
}

Framing framing_start(Figures *figures, const Setup *setup, double *row)
{
    Columns columns = columns_of(figures->model);
    memset(row, 0, columns.count * sizeof *row);
    memcpy(row + columns.state, setup->start,
           figures->model->description.variable_count * sizeof *row);
    figures_place(figures, setup->parameters, row);

    const Figure *view = figures_find(figures, DRAW_VIEW);
    double room = clearance(figures);
    Extent extent = EXTENT_EMPTY;
    if (view) {
        include_point(&extent, view->pose.at, 0);
        include_point(&extent, view->pose.to, 0);
    } else {
        extent = reach(figures, setup, row);
    }
    extent = fill_out(extent, figures->is_3d);
    Vector size = extent_size(extent);
    double radius = BOB_SHARE * sqrt(size.x) * sqrt(figures->is_3d ? size.z : size.y);
    return (Framing){.extent = extent,
                     .first = extent,
                     .clearance = room,
                     .bob_radius = fmax(fmin(radius, room), radius / 8)};
}

static bool contains(Extent outer, Extent inner)
{
    Extent both = outer;
    include_point(&both, inner.low, 0);
    include_point(&both, inner.high, 0);
    return vector_length(vector_minus(extent_size(both), extent_size(outer))) == 0;
}

void framing_carry_over(Framing *framing, const Framing *old)
{
    Extent wanted = framing->extent;
    if (!contains(old->extent, wanted)) {
        framing->extent =
            extent_about(extent_centre(wanted), vector_times(extent_size(wanted), 1 + 2 * GROWTH));
    } else if (extent_longest_side(wanted) > 0.4 * extent_longest_side(old->extent)) {
        framing->extent = old->extent;
        framing->bob_radius = old->bob_radius;
    }
}

/* The first body other than a bob, or rod that is loose at both ends. A lone point is never
 * followed: with nothing beside it, its motion would not show. */
static const Figure *body_to_follow(const Figures *figures)
{
    for (size_t f = 0; f < figures->count; f++) {
        const Figure *figure = &figures->all[f];
        ShapeKind kind = figure->kind;
        if (figure->moves && (kind == DRAW_ROD || (figure_is_body(figure) && kind != DRAW_BOB)))
            return figure;
    }
    return NULL;
}

Vector framing_subject(const Figures *figures)
{
    const Figure *view = followed_view(figures), *body = body_to_follow(figures);
    return view ? view->pose.vector : body ? body->pose.at : (Vector){0};
}

static void grow(Extent *extent, Vector point, bool is_3d)
{
    double beyond = GROWTH * extent_longest_side(*extent);
    if (!is_3d) {
        include_point(
            extent, point,
            fmin(beyond, 2 * GROWTH * fmin(extent_size(*extent).x, extent_size(*extent).y)));
        return;
    }
    Vector axis = extent_centre(*extent);
    double radius = hypot(point.x - axis.x, point.y - axis.y);
    for (int sign = -1; sign <= 1; sign += 2)
        include_point(extent, (Vector){axis.x + sign * radius, axis.y + sign * radius, point.z},
                      beyond / 2);
}

static void take_in_poses(Framing *framing, const Figures *figures, bool following)
{
    /* The camera leaves a margin, so a point just outside is still in view. */
    Extent tolerated = extent_about(extent_centre(framing->extent),
                                    vector_times(extent_size(framing->extent), 1.02));
    for (size_t f = 0; f < figures->count; f++) {
        const Figure *figure = &figures->all[f];
        Vector points[MAX_OUTLINE];
        bool counts = figure->moves || figure->turns || (!following && figure->kind == DRAW_PIVOT);
        size_t count = figure_outline(figure, figures->is_3d, points);
        if (figure_has(figure, SLOT_TO) && figure->kind == DRAW_ROD && !following)
            counts = true;
        for (size_t i = 0; counts && i < count; i++) {
            Vector point = vector_minus(points[i], framing->anchor);
            Extent grown = tolerated;
            grow(&grown, point, figures->is_3d);
            if (!contains(tolerated, grown))
                grow(&framing->extent, point, figures->is_3d);
        }
    }
}

void framing_update(Framing *framing, const Figures *figures)
{
    const Figure *view = followed_view(figures), *body = view ? NULL : body_to_follow(figures);
    Vector anchor = view ? view->pose.vector : (Vector){0};
    if (body && !framing->follows_body) {
        Vector away = vector_minus(body->pose.at, extent_centre(framing->first));
        if (vector_length(away) > RUNAWAY * extent_longest_side(framing->first) / 2) {
            framing->follows_body = true;
            framing->extent = framing->first;
        }
    }
    if (body && framing->follows_body)
        anchor = body->pose.at;
    if (vector_length(anchor) < FARTHEST)
        framing->anchor = anchor;
    take_in_poses(framing, figures, view || framing->follows_body);
}
