/* From a model's space to the dots of a canvas: straight on for a flat model, and in perspective
 * for any other. */
#ifndef PENDULA_DRAW_CAMERA_H
#define PENDULA_DRAW_CAMERA_H

#include "draw/canvas.h"
#include "draw/framing.h"
#include "statics/drag.h"

/* What the user has chosen, in key presses. Zeros give the usual view. */
typedef struct {
    int right, up, zoom;
} CameraControls;

typedef struct {
    bool is_3d;
    Vector target;
    Vector right, up, back; /* `back` points at the viewer */
    double distance;        /* from the target to the eye */
    Point centre;           /* where the target is on the canvas */
    double scale;           /* dots for a unit of length at the target; 0 before it is aimed */
} Camera;

void camera_controls_move(CameraControls *controls, bool is_3d, int right, int up, int zoom);

/* Fits the framing to the canvas. A followed point may wander a little before the camera moves. */
void camera_aim(Camera *camera, const Framing *framing, CameraControls controls,
                const Canvas *canvas);

/* Sets the direction, and a distance that suits an extent with that diagonal. The angles are those
 * of the eye in 3-D; NaN gives the usual one. */
void camera_stand(Camera *camera, double diagonal, double azimuth, double elevation);

/* Not finite for a point behind the eye. */
Point camera_project(const Camera *camera, Vector point);
double camera_scale_at(const Camera *camera, Vector point);
/* Grows towards the viewer. */
double camera_nearness(const Camera *camera, Vector point);
/* Of length 1. */
Vector camera_towards_eye(const Camera *camera, Vector point);
Sightline camera_sightline(const Camera *camera, Point at);

#endif
