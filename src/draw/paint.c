#include "draw/paint.h"

#include "base/number.h"
#include "draw/marks.h"
#include "draw/solids.h"
#include "draw/wire.h"

enum { USUAL_COILS = 8, MAX_COILS = 200, USUAL_SPOKES = 3, MAX_SPOKES = 64 };

static const double TURN = 2 * NUMBER_PI;
static const double WHEEL_SHARE = 0.3; /* a wheel's radius, of its cart's height */
static const double ARROW_SHARE = 0.3; /* of the canvas's shorter side, for the largest force */

static double dots_for(const Painter *painter, double length, Vector at)
{
    return fabs(length) * camera_scale_at(painter->camera, at);
}

static Ink ink_or_ghost(const Painter *painter, Ink ink)
{
    return painter->is_ghost ? painter->ghost_ink : ink;
}

static void stroke_thick(const Painter *painter, Vector from, Vector to, double half, Ink ink)
{
    if (painter->is_ghost)
        painter_stroke(painter, from, to, ink);
    else
        mark_bar(painter->canvas, painter_project(painter, from), painter_project(painter, to),
                 fmax(dots_for(painter, half, from), 0.9), fmax(dots_for(painter, half, to), 0.9),
                 ink);
}

static void paint_rod(const Painter *painter, const Figure *figure)
{
    const Pose *pose = &figure->pose;
    if (pose->style == ROD_THICK)
        stroke_thick(painter, pose->at, pose->to, 0.27 * painter->framing->bob_radius,
                     figure_ink(figure, INK_BODY));
    else
        painter_stroke(painter, pose->at, pose->to, figure_ink(figure, INK_ROD));
}

/* A slack string hangs as the parabola of about its length. */
static void paint_string(const Painter *painter, const Figure *figure)
{
    const Pose *pose = &figure->pose;
    Vector chord = vector_minus(pose->to, pose->at);
    Vector down = painter->camera->is_3d ? (Vector){0, 0, -1} : (Vector){0, -1, 0};
    double sag = 0.45 * sqrt(fmax(0, pose->size * pose->size - vector_dot(chord, chord)));
    Polyline line = polyline_start(painter->canvas, ink_or_ghost(painter, INK_ROD));
    int pieces = dots_for(painter, sag, pose->at) > 0.5 ? painter_arc_pieces(painter) / 2 : 1;
    for (int i = 0; i <= pieces; i++) {
        double share = (double)i / pieces;
        polyline_to(&line,
                    painter_project(painter, vector_along(vector_along(pose->at, chord, share),
                                                          down, 4 * sag * share * (1 - share))));
    }
    polyline_end(&line);
}

static void paint_spring(const Painter *painter, const Figure *figure)
{
    const Pose *pose = &figure->pose;
    if (painter->is_ghost) {
        painter_stroke(painter, pose->at, pose->to, INK_SPRING);
        return;
    }
    double coils = figure_has(figure, SLOT_AMOUNT) ? pose->amount : USUAL_COILS;
    double radius = figure_has(figure, SLOT_SIZE) ? pose->size / 2 : painter->framing->bob_radius;
    mark_coil(painter->canvas, painter_project(painter, pose->at),
              painter_project(painter, pose->to), (int)clamp_between(coils, 1, MAX_COILS),
              fmax(dots_for(painter, radius, pose->at), 1.5), INK_SPRING);
}

double paint_radius(const Painter *painter, const Figure *figure)
{
    const Pose *pose = &figure->pose;
    if (figure_has(figure, SLOT_SIZE))
        return dots_for(painter, pose->size, pose->at);
    double ratio = figure_has(figure, SLOT_AMOUNT) ? cbrt(pose->amount / painter->bob_mass) : 1;
    /* Two dots make a bob that looks round, if its rods and neighbours leave room for that. */
    double least = fmin(2, dots_for(painter, painter->framing->clearance, pose->at));
    return fmax(dots_for(painter, painter->framing->bob_radius, pose->at), least) *
           clamp_between(ratio, 0.3, 3);
}

static void paint_bob(const Painter *painter, const Figure *figure)
{
    Point centre = painter_project(painter, figure->pose.at);
    double radius = paint_radius(painter, figure);
    if (painter->is_ghost)
        mark_circle(painter->canvas, centre, radius, painter->ghost_ink);
    else
        mark_disc(painter->canvas, centre, radius, figure_ink(figure, INK_BOB));
}

/* One that moves is a joint, which belongs to its rod, and is left out of a small picture. */
static void paint_pivot(const Painter *painter, const Figure *figure)
{
    Point centre = painter_project(painter, figure->pose.at);
    double radius = dots_for(painter, 0.55 * painter->framing->bob_radius, figure->pose.at);
    Ink ink = figure->moves ? INK_ROD : INK_BODY;
    if (painter->is_ghost)
        return;
    if (painter->canvas->glyphs == GLYPHS_ASCII)
        canvas_symbol(painter->canvas, centre, '+', ink);
    else if (!figure->moves || radius >= 1.5)
        mark_circle(painter->canvas, centre, fmax(1, radius), ink);
}

static void paint_box(const Painter *painter, const Figure *figure)
{
    Vector corners[BOX_CORNERS];
    const Ink ink = figure_ink(figure, INK_BODY);
    if (figure_corners(figure, corners) == BOX_CORNERS) {
        paint_block(painter, figure);
        return;
    }
    for (int i = 0; i < 4; i++)
        painter_stroke(painter, corners[i], corners[(i + 1) % 4], ink);
    if (painter->is_ghost)
        return;
    for (int i = 0; painter->canvas->glyphs == GLYPHS_ASCII && i < 4; i++)
        canvas_dot(painter->canvas, painter_project(painter, corners[i]), '+', ink);
    if (figure->pose.style == BOX_BODY) {
        painter_stroke(painter, corners[0], corners[2], ink);
        painter_stroke(painter, corners[1], corners[3], ink);
    } else {
        /* One corner is marked, or a square would look the same after each quarter turn. */
        mark_disc(painter->canvas, painter_project(painter, corners[2]),
                  dots_for(painter, figure->pose.size / 50, corners[2]), ink);
    }
}

/* In cells it stands one dot above the ground, or it would merge with the track. */
static void paint_wheel(const Painter *painter, Vector foot, double radius)
{
    const bool is_smooth = painter->canvas->sheet != NULL;
    double dots = dots_for(painter, radius, foot);
    dots = is_smooth ? dots : fmax(1, floor(dots - 0.2));
    Point hub = canvas_snap(painter->canvas, painter_project(painter, foot));
    hub.y -= is_smooth ? dots : dots + 1;
    mark_circle(painter->canvas, hub, dots, INK_FRAME);
    Point spoke = {cos(foot.x / radius), sin(foot.x / radius)};
    if (is_smooth || (dots >= 3 && painter->canvas->glyphs == GLYPHS_BRAILLE))
        canvas_line(painter->canvas, hub, point_along(hub, spoke, is_smooth ? dots : dots - 1),
                    INK_FRAME);
}

static void paint_cart(const Painter *painter, const Figure *figure)
{
    const Pose *pose = &figure->pose;
    if (painter->is_ghost) {
        paint_box(painter, figure);
        return;
    }
    Vector corners[BOX_CORNERS];
    Rectangle area = RECTANGLE_EMPTY;
    figure_corners(figure, corners);
    for (int i = 0; i < 4; i++)
        rectangle_include(&area, painter_project(painter, corners[i]));
    mark_panel(painter->canvas, area, INK_BODY);
    for (int side = -1; side <= 1; side += 2) {
        Vector offset = {0.3 * side * pose->size, -pose->height, 0};
        paint_wheel(painter, vector_along(pose->at, offset, 1), WHEEL_SHARE * pose->height);
    }
}

static void paint_ring(const Painter *painter, const Figure *figure)
{
    const Ink ink = figure_ink(figure, INK_BODY);
    const bool shows_turn = figure_has(figure, SLOT_ANGLE) || figure_has(figure, SLOT_ROTATION);
    int spokes = shows_turn ? USUAL_SPOKES : 0;
    if (figure_has(figure, SLOT_AMOUNT))
        spokes = (int)clamp_between(figure->pose.amount, 0, MAX_SPOKES);
    Circle circle = figure_circle(figure);
    painter_arc(painter, circle, 0, TURN, ink);
    for (int i = 0; i < spokes; i++)
        painter_stroke(painter, circle.centre, circle_point(circle, TURN * i / spokes), ink);
}

/* The hatches are fixed to the ground, so they slide by when the camera follows a cart. */
static void paint_track(const Painter *painter, const Figure *figure)
{
    Point at = painter_project(painter, figure->pose.at);
    double spacing = 4 * mark_hatch_depth(painter->canvas),
           width = painter->canvas->columns * CELL_WIDTH;
    double start = fmod(canvas_snap(painter->canvas, at).x, spacing) - 2 * spacing;
    mark_hatched(painter->canvas, (Point){start, at.y}, (Point){width + spacing, at.y}, spacing,
                 mark_hatch_depth(painter->canvas), INK_FRAME);
}

static void paint_wall(const Painter *painter, const Figure *figure)
{
    const double spacing = mark_wall_spacing(painter->canvas);
    mark_hatched(painter->canvas, painter_project(painter, figure->pose.at),
                 painter_project(painter, figure->pose.to), spacing,
                 mark_hatch_depth(painter->canvas), INK_FRAME);
}

/* A dotted rim, which stays behind the mechanism even without colour. */
static void paint_floor(const Painter *painter, const Figure *figure)
{
    Circle rim = circle_about(figure->pose.at, (Vector){0}, figure->pose.size);
    double apart = painter->canvas->glyphs == GLYPHS_BRAILLE ? 4 : 6; /* dots */
    int count = (int)clamp_between(TURN * dots_for(painter, figure->pose.size, rim.centre) / apart,
                                   ARC_PIECES / 4.0, 10 * ARC_PIECES);
    for (int i = 0; i < count; i++)
        canvas_dot(painter->canvas, painter_project(painter, circle_point(rim, TURN * i / count)),
                   0, INK_FAINT);
}

static void paint_grid(const Painter *painter, const Figure *figure)
{
    const Camera *camera = painter->camera;
    double spacing = fabs(figure->pose.size);
    if (!(spacing * camera->scale > 1e-3))
        return;
    while (spacing * camera->scale < 3 * CELL_HEIGHT)
        spacing *= 2;
    double across =
        fmax(painter->canvas->columns * CELL_WIDTH, painter->canvas->rows * CELL_HEIGHT);
    int reach = (int)(across / (spacing * camera->scale)) + 1;
    Sightline middle =
        camera_sightline(camera, point_along((Point){0}, canvas_area(painter->canvas).high, 0.5));
    Point nearest = {round(middle.through[0] / spacing), round(middle.through[1] / spacing)};
    for (int i = -reach; i <= reach; i++) {
        for (int j = -reach; j <= reach; j++) {
            Vector node = {(nearest.x + i) * spacing, (nearest.y + j) * spacing, 0};
            canvas_dot(painter->canvas, painter_project(painter, node), '.', INK_FAINT);
        }
    }
}

static double shorter_side(const Canvas *canvas)
{
    return fmin(canvas->columns * CELL_WIDTH, canvas->rows * CELL_HEIGHT);
}

static void finish_arrow(const Painter *painter, const Figure *figure, Point before, Point tip)
{
    Ink ink = figure->shows_input ? INK_INPUT : INK_FORCE;
    /* Its head and label must show, even where the edge cuts it short. */
    if (!rectangle_clip(canvas_area(painter->canvas), &before, &tip))
        return;
    canvas_line(painter->canvas, before, tip, ink);
    mark_arrowhead(painter->canvas, tip, point_minus(tip, before), ink);
    if (!painter->omits_labels)
        mark_label(painter->canvas, tip,
                   point_minus(tip, painter_project(painter, figure->pose.at)), figure->label, ink);
}

/* The radius of the bob at a point, or 0. */
static double bob_radius_at(const Painter *painter, Vector point)
{
    for (size_t f = 0; f < painter->figures->count; f++) {
        const Figure *figure = &painter->figures->all[f];
        if (figure->kind == DRAW_BOB && vector_length(vector_minus(figure->pose.at, point)) == 0)
            return paint_radius(painter, figure);
    }
    return 0;
}

bool paint_arrow_ends(const Painter *painter, const Figure *figure, Point *tail, Point *tip)
{
    const double least = 4; /* dots, so that a small force still shows its direction */
    const Pose *pose = &figure->pose;
    double share = vector_length(pose->vector) / painter->largest_force;
    if (!(share > 0.01))
        return false;
    const double longest = painter->longest_arrow > 0
                               ? painter->longest_arrow * painter->camera->scale
                               : ARROW_SHARE * shorter_side(painter->canvas);
    Vector dot_long = vector_times(vector_unit(pose->vector), 1 / painter->camera->scale);
    Vector start = vector_along(pose->at, dot_long, bob_radius_at(painter, pose->at) + 1);
    *tail = painter_project(painter, start);
    *tip = painter_project(painter, vector_along(start, dot_long, fmax(least, share * longest)));
    return true;
}

static void paint_arrow(const Painter *painter, const Figure *figure)
{
    Point tail, tip;
    if (paint_arrow_ends(painter, figure, &tail, &tip))
        finish_arrow(painter, figure, tail, tip);
}

static void paint_torque(const Painter *painter, const Figure *figure)
{
    const Pose *pose = &figure->pose;
    double share = pose->amount / painter->largest_torque;
    if (!(fabs(share) > 0.01))
        return;
    double dots = fmax(6, 0.12 * shorter_side(painter->canvas));
    Circle circle = circle_about(pose->at, pose->vector, dots / painter->camera->scale);
    double half = copysign(0.5, share) + 1.7 * share, top = TURN / 4;
    painter_arc(painter, circle, top - half, top + half,
                figure->shows_input ? INK_INPUT : INK_FORCE);
    finish_arrow(painter, figure,
                 painter_project(painter, circle_point(circle, top + half - copysign(0.4, half))),
                 painter_project(painter, circle_point(circle, top + half)));
}

static const struct {
    Layer layer;
    void (*paint)(const Painter *painter, const Figure *figure);
} looks[DRAW_KIND_COUNT] = {
    [DRAW_ROD] = {LAYER_RODS, paint_rod},         [DRAW_STRING] = {LAYER_RODS, paint_string},
    [DRAW_SPRING] = {LAYER_LINKS, paint_spring},  [DRAW_BOB] = {LAYER_BOBS, paint_bob},
    [DRAW_PIVOT] = {LAYER_BOBS, paint_pivot},     [DRAW_CART] = {LAYER_BODIES, paint_cart},
    [DRAW_BOX] = {LAYER_BODIES, paint_box},       [DRAW_RING] = {LAYER_BODIES, paint_ring},
    [DRAW_SPHERE] = {LAYER_BODIES, paint_sphere}, [DRAW_CONE] = {LAYER_BODIES, paint_cone},
    [DRAW_TRACK] = {LAYER_SETTING, paint_track},  [DRAW_WALL] = {LAYER_SETTING, paint_wall},
    [DRAW_FLOOR] = {LAYER_SETTING, paint_floor},  [DRAW_GRID] = {LAYER_SETTING, paint_grid},
    [DRAW_ARROW] = {LAYER_FORCES, paint_arrow},   [DRAW_TORQUE] = {LAYER_FORCES, paint_torque},
    [DRAW_CURVE] = {LAYER_SETTING, paint_wire},
};

Layer paint_layer(const Figure *figure)
{
    return looks[figure->kind].layer;
}

void paint_figure(const Painter *painter, const Figure *figure)
{
    if (!looks[figure->kind].paint)
        return;
    looks[figure->kind].paint(painter, figure);
    if (paint_layer(figure) == LAYER_FORCES || painter->is_ghost || painter->omits_labels)
        return;
    Point at = painter_project(painter, figure->pose.at);
    if (figure_has(figure, SLOT_TO))
        at = point_along(at, point_minus(painter_project(painter, figure->pose.to), at), 0.5);
    else if (figure->kind == DRAW_BOB)
        at.x += paint_radius(painter, figure);
    mark_label(painter->canvas, at, (Point){1, 0}, figure->label, INK_TEXT);
}

void paint_shadow(const Painter *painter, const Figure *figure, double floor_height)
{
    Vector at = figure->pose.at, to = figure->pose.to;
    at.z = to.z = floor_height;
    Point foot = painter_project(painter, at);
    if (paint_layer(figure) == LAYER_RODS || paint_layer(figure) == LAYER_LINKS) {
        canvas_dotted_line(painter->canvas, foot, painter_project(painter, to),
                           painter->canvas->glyphs == GLYPHS_BRAILLE ? 1 : 2, INK_FAINT);
    } else if (figure->kind == DRAW_RING || figure->kind == DRAW_CONE ||
               figure->kind == DRAW_SPHERE) {
        Circle rim = figure->kind == DRAW_SPHERE ? circle_about(at, (Vector){0}, figure->pose.size)
                                                 : figure_circle(figure);
        rim.centre.z = floor_height;
        rim.first.z = rim.second.z = 0;
        painter_arc(painter, rim, 0, TURN, INK_FAINT);
    } else if (figure->kind == DRAW_BOB) {
        double radius = paint_radius(painter, figure);
        canvas_dotted_line(painter->canvas, painter_project(painter, figure->pose.at), foot,
                           CELL_HEIGHT, INK_FAINT);
        mark_bar(painter->canvas, (Point){foot.x - 0.6 * radius, foot.y},
                 (Point){foot.x + 0.6 * radius, foot.y}, 0.4 * radius, 0.4 * radius, INK_FAINT);
    }
}
