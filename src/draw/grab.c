/* Picking up a body of a scene with the pointer. */
#include "draw/marks.h"
#include "draw/scene.h"
#include "draw/scene_private.h"

static Point cell_centre(int column, int row)
{
    return (Point){(column + 0.5) * CELL_WIDTH - 0.5, (row + 0.5) * CELL_HEIGHT - 0.5};
}

/* To a bob's middle, less a little for its size, or to the nearest of a body's outline and middle.
 * A hollow box has no middle, so what is inside it can be reached. */
static double distance_to(const Painter *painter, const Figure *figure, Point pointer)
{
    double distance = point_distance(pointer, camera_project(painter->camera, figure->pose.at));
    if (figure->kind == DRAW_BOB)
        return distance - paint_radius(painter, figure);
    if (figure->kind == DRAW_RING)
        return fmin(distance, fabs(distance - paint_radius(painter, figure)));
    Vector corners[4];
    figure_corners(figure, corners);
    distance = figure->pose.style == BOX_HOLLOW ? INFINITY : distance;
    for (int i = 0; i < 4; i++)
        distance =
            fmin(distance, segment_distance(pointer, camera_project(painter->camera, corners[i]),
                                            camera_project(painter->camera, corners[(i + 1) % 4])));
    return distance;
}

bool scene_grab(Scene *scene, const double *row, int cell_column, int cell_row)
{
    scene_release(scene);
    if (!(scene->camera.scale > 0))
        return false;
    Point pointer = cell_centre(cell_column, cell_row);
    Painter painter = scene_painter(scene);
    const Figure *nearest = NULL;
    double least = INFINITY;
    figures_place(&scene->figures, scene->setup->parameters, row);
    for (size_t f = 0; f < scene->figures.count; f++) {
        const Figure *figure = &scene->figures.all[f];
        if (!figure_is_body(figure) || !figure->moves)
            continue;
        double distance = distance_to(&painter, figure, pointer);
        if (distance < least) {
            least = distance;
            nearest = figure;
        }
    }
    if (!nearest)
        return false;
    /* A wide body stays as it was taken hold of; a bob comes to the pointer. */
    bool held_off_centre =
        nearest->kind != DRAW_BOB && (least < 2 * CELL_HEIGHT || nearest->pose.style == BOX_HOLLOW);
    scene->grab_offset =
        held_off_centre ? point_minus(camera_project(&scene->camera, nearest->pose.at), pointer)
                        : (Point){0};
    Error ignored; /* only a lack of memory, and then nothing is held */
    scene->drag = drag_create(scene->setup, &nearest->slots[SLOT_AT], &ignored);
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
        scene->memories[f].trail.count = 0;
    return true;
}
