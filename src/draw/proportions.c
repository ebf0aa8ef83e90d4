#include "draw/proportions.h"

#include "draw/scene_private.h"

/* In dots. The shortest rod is five times as long. */
static const double LEAST_CLEARANCE = 2;

static double scale_in(const Scene *scene, int columns, int rows)
{
    Framing framing = scene->framing;
    Camera camera = {.is_3d = scene->camera.is_3d};
    framing.extent = framing.first;
    camera_aim(&camera, &framing, (CameraControls){0}, &(Canvas){.columns = columns, .rows = rows});
    return camera.scale;
}

Proportions scene_proportions(const Scene *scene)
{
    enum { MANY = 100, UNLIMITED = 100000 };
    const double per_row = scale_in(scene, UNLIMITED, MANY) / MANY;
    const double per_column = scale_in(scene, MANY, UNLIMITED) / MANY;
    return (Proportions){per_row / per_column,
                         LEAST_CLEARANCE / (scene->framing.clearance * per_row)};
}
