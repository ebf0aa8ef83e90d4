/* Picking up a body of a scene with the pointer. */
#include "draw/marks.h"
#include "draw/scene.h"
#include "draw/scene_private.h"

static Point cell_centre(int column, int row)
{
    return (Point){(column + 0.5) * CELL_WIDTH - 0.5, (row + 0.5) * CELL_HEIGHT - 0.5};
}

/* The nearest thing to the pointer so far. */
typedef struct {
    const Painter *painter;
    Point pointer;
    double distance;
    Handle handle;
    Vector place;    /* of the handle */
    bool keeps_grip; /* a wide body stays as it was taken hold of; a point comes to the pointer */
} Choice;

static double distance_from(const Choice *choice, Vector place)
{
    return point_distance(choice->pointer, painter_project(choice->painter, place));
}

/* To a bob's middle, less a little for its size, or to the nearest of a body's outline and middle.
 * A hollow box has no middle, so what is inside it can be reached. */
static double distance_to_body(const Choice *choice, const Figure *figure)
{
    const Painter *painter = choice->painter;
    double distance = distance_from(choice, figure->pose.at);
    if (figure->kind == DRAW_BOB)
        return distance - paint_radius(painter, figure);
    if (figure->turns || figure->kind == DRAW_CONE)
        return distance;
    if (figure->kind == DRAW_RING || figure->kind == DRAW_SPHERE)
        return fmin(distance, fabs(distance - paint_radius(painter, figure)));
    Vector corners[BOX_CORNERS];
    figure_corners(figure, corners);
    distance = figure->pose.style == BOX_HOLLOW ? INFINITY : distance;
    for (int i = 0; i < 4; i++)
        distance =
            fmin(distance, segment_distance(choice->pointer, painter_project(painter, corners[i]),
                                            painter_project(painter, corners[(i + 1) % 4])));
    return distance;
}

static void offer(Choice *choice, double distance, Handle handle, Vector place, bool keeps_grip)
{
    if (distance < choice->distance)
        *choice = (Choice){choice->painter, choice->pointer, distance, handle, place, keeps_grip};
}

static void offer_body(Choice *choice, const Figure *figure)
{
    const double distance = distance_to_body(choice, figure);
    offer(choice, distance, (Handle){.at = &figure->slots[SLOT_AT]}, figure->pose.at,
          figure->kind != DRAW_BOB &&
              (distance < 2 * CELL_HEIGHT || figure->pose.style == BOX_HOLLOW));
}

/* Pulling on these turns the figure. */
static void offer_outline(Choice *choice, const Figure *figure)
{
    const Pose *pose = &figure->pose;
    Vector points[MAX_OUTLINE];
    const size_t count = figure_outline(figure, true, points);
    for (size_t i = 0; i < count; i++) {
        const Vector arm = attitude_undo(&pose->attitude, vector_minus(points[i], pose->at));
        const Handle handle = {
            &figure->slots[SLOT_AT], &figure->slots[SLOT_ROTATION], {arm.x, arm.y, arm.z}};
        if (figure->moves || vector_length(arm) > 0)
            offer(choice, distance_from(choice, points[i]), handle, points[i], false);
    }
}

/* A body in the same place wins. */
static void offer_joint(Choice *choice, const Value *at, Vector place)
{
    if (figures_symbol_kinds(choice->painter->figures, at) & 1u << SYMBOL_COORDINATE)
        offer(choice, distance_from(choice, place) + CELL_WIDTH, (Handle){.at = at}, place, false);
}

static void offer_figure(Choice *choice, const Figure *figure)
{
    if (figure_is_body(figure) && figure->moves)
        offer_body(choice, figure);
    if (figure->turns)
        offer_outline(choice, figure);
    if (figure->kind == DRAW_PIVOT || figure->kind == DRAW_ROD)
        offer_joint(choice, &figure->slots[SLOT_AT], figure->pose.at);
    if (figure->kind == DRAW_ROD && !figure_has(figure, SLOT_ROTATION))
        offer_joint(choice, &figure->slots[SLOT_TO], figure->pose.to);
}

bool scene_grab(Scene *scene, const double *row, int cell_column, int cell_row)
{
    scene_release(scene);
    if (!(scene->camera.scale > 0))
        return false;
    Painter painter = scene_painter(scene);
    Choice choice = {&painter, cell_centre(cell_column, cell_row), .distance = INFINITY};
    figures_place(&scene->figures, scene->setup->parameters, row);
    for (size_t f = 0; f < scene->figures.count; f++)
        offer_figure(&choice, &scene->figures.all[f]);
    if (!choice.handle.at)
        return false;
    scene->grab_offset = choice.keeps_grip
                             ? point_minus(painter_project(&painter, choice.place), choice.pointer)
                             : (Point){0};
    Error ignored; /* only a lack of memory, and then nothing is held */
    scene->drag = drag_create(scene->setup, &choice.handle, &ignored);
    return scene->drag != NULL;
}

bool scene_drag(Scene *scene, const double *row, int cell_column, int cell_row, double *coordinates)
{
    if (!scene->drag)
        return false;
    Point at = point_along(cell_centre(cell_column, cell_row), scene->grab_offset, 1);
    Sightline sightline = camera_sightline(&scene->camera, at);
    drag_solve(scene->drag, row, &sightline, coordinates);
    for (size_t f = 0; f < scene->figures.count; f++)
        trail_clear(&scene->memories[f].trail);
    return true;
}
