#include "draw/camera.h"

#include "base/number.h"

enum { TURN_STEPS = 36, LOWEST_TILT = -11, HIGHEST_TILT = 6, MAX_PAN = 200, MAX_ZOOM = 24 };

static const double STEP_ANGLE = 2 * NUMBER_PI / TURN_STEPS;
static const double USUAL_AZIMUTH = -0.7, USUAL_ELEVATION = 0.38;
static const double EYE_DISTANCE = 1.6; /* times the extent's diagonal */
static const double ZOOM_STEP = 1.2;
static const double PAN_STEP = 0.08; /* of the extent */
static const double WANDER = 0.75;   /* of the room that the canvas has to spare */

static int add_within(int value, int change, int low, int high)
{
    return (int)clamp_between((double)value + change, low, high);
}

void camera_controls_move(CameraControls *controls, bool is_3d, int right, int up, int zoom)
{
    controls->zoom = add_within(controls->zoom, zoom, -MAX_ZOOM, MAX_ZOOM);
    if (is_3d) {
        controls->right = (controls->right + right % TURN_STEPS) % TURN_STEPS;
        controls->up = add_within(controls->up, up, LOWEST_TILT, HIGHEST_TILT);
    } else {
        controls->right = add_within(controls->right, right, -MAX_PAN, MAX_PAN);
        controls->up = add_within(controls->up, up, -MAX_PAN, MAX_PAN);
    }
}

void camera_stand(Camera *camera, double diagonal, double azimuth, double elevation)
{
    azimuth = isnan(azimuth) ? USUAL_AZIMUTH : azimuth;
    elevation = isnan(elevation) ? USUAL_ELEVATION : elevation;
    camera->distance = EYE_DISTANCE * diagonal;
    camera->back = (Vector){0, 0, 1};
    camera->right = (Vector){1, 0, 0};
    if (camera->is_3d) {
        camera->back =
            (Vector){cos(elevation) * cos(azimuth), cos(elevation) * sin(azimuth), sin(elevation)};
        camera->right = (Vector){-sin(azimuth), cos(azimuth), 0};
    }
    camera->up = vector_cross(camera->back, camera->right);
}

/* Of the target's own size. */
static double magnification(const Camera *camera, Vector offset)
{
    if (!camera->is_3d)
        return 1;
    double depth = 1 - vector_dot(offset, camera->back) / camera->distance;
    return depth > 0.05 ? 1 / depth : NAN;
}

static Point flatten(const Camera *camera, Vector offset)
{
    double times = magnification(camera, offset);
    return (Point){times * vector_dot(offset, camera->right),
                   -times * vector_dot(offset, camera->up)};
}

/* The extent as the camera sees it, about its own centre. */
static Rectangle silhouette(const Camera *camera, Vector size)
{
    enum { RIM_POINTS = 12 };
    if (!camera->is_3d)
        return (Rectangle){{-size.x / 2, -size.y / 2}, {size.x / 2, size.y / 2}};
    Rectangle seen = RECTANGLE_EMPTY;
    Vector ahead = {-camera->right.y, camera->right.x, 0};
    for (int i = 0; i < 2 * RIM_POINTS; i++) {
        double angle = 2 * NUMBER_PI * i / RIM_POINTS;
        Vector rim = {0, 0, (i < RIM_POINTS ? 0.5 : -0.5) * size.z};
        rim = vector_along(rim, camera->right, size.x / 2 * cos(angle));
        rectangle_include(&seen,
                          flatten(camera, vector_along(rim, ahead, size.x / 2 * sin(angle))));
    }
    return seen;
}

static double follow(double position, double wanted, double dead_zone)
{
    return clamp_between(position, wanted - fmax(dead_zone, 0), wanted + fmax(dead_zone, 0));
}

void camera_aim(Camera *camera, const Framing *framing, CameraControls controls,
                const Canvas *canvas)
{
    Vector size = extent_size(framing->extent);
    camera_stand(camera, vector_length(size), USUAL_AZIMUTH + STEP_ANGLE * controls.right,
                 USUAL_ELEVATION + STEP_ANGLE * controls.up);
    Rectangle seen = silhouette(camera, size);
    Point span = point_minus(seen.high, seen.low);
    Point room = {canvas->columns * CELL_WIDTH - 1, canvas->rows * CELL_HEIGHT - 1};
    double margin = camera->is_3d ? 0 : 2.4 * framing->bob_radius;
    double fitting =
        fmin(fmax(room.x - 2, 1) / (span.x + margin), fmax(room.y - 2, 1) / (span.y + margin));
    double scale = fitting * pow(ZOOM_STEP, controls.zoom);

    Vector wanted = vector_along(framing->anchor, extent_centre(framing->extent), 1);
    if (camera->is_3d || scale != camera->scale) {
        camera->target = wanted;
    } else {
        Point spare = {room.x / scale - span.x - margin, room.y / scale - span.y - margin};
        camera->target.x = follow(camera->target.x, wanted.x, WANDER * spare.x / 2);
        camera->target.y = follow(camera->target.y, wanted.y, WANDER * spare.y / 2);
    }
    camera->scale = scale;
    camera->centre = point_along((Point){room.x / 2, room.y / 2},
                                 point_along(seen.low, seen.high, 1), -scale / 2);
    if (!camera->is_3d)
        camera->centre = point_along(camera->centre, (Point){-controls.right, controls.up},
                                     PAN_STEP * scale * fmin(span.x, span.y));
}

Point camera_project(const Camera *camera, Vector point)
{
    return point_along(camera->centre, flatten(camera, vector_minus(point, camera->target)),
                       camera->scale);
}

double camera_scale_at(const Camera *camera, Vector point)
{
    return camera->scale * magnification(camera, vector_minus(point, camera->target));
}

double camera_nearness(const Camera *camera, Vector point)
{
    return vector_dot(vector_minus(point, camera->target), camera->back);
}

Vector camera_towards_eye(const Camera *camera, Vector point)
{
    Vector eye = vector_along(camera->target, camera->back, camera->distance);
    return camera->is_3d ? vector_unit(vector_minus(eye, point)) : camera->back;
}

Sightline camera_sightline(const Camera *camera, Point at)
{
    Point flat = point_minus(at, camera->centre);
    Vector offset = vector_along(vector_times(camera->right, flat.x / camera->scale), camera->up,
                                 -flat.y / camera->scale);
    Vector through = vector_along(camera->target, offset, 1), direction = camera->back;
    if (camera->is_3d)
        direction = vector_unit(vector_along(offset, camera->back, -camera->distance));
    return (Sightline){{through.x, through.y, through.z}, {direction.x, direction.y, direction.z}};
}
