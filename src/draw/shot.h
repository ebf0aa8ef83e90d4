/* A camera for a motion that is known beforehand, so that it can hold all of it and keep still. It
 * moves only along an axis on which the mechanism travels far, and then follows it.
 *
 * It is shown the motion twice: first to find where to stand, and then to see what is in view. */
#ifndef PENDULA_DRAW_SHOT_H
#define PENDULA_DRAW_SHOT_H

#include "draw/painter.h"

typedef struct {
    double azimuth, elevation; /* of the eye, in radians; NaN for the usual ones */
    double zoom;               /* 1 fits the motion */
    Point pan;                 /* right and up, in widths and heights of the picture */
    bool may_follow;
} Viewpoint;

typedef enum { SHOT_UNUSED, SHOT_PLACING, SHOT_SIGHTING, SHOT_READY } ShotStage;

typedef struct {
    ShotStage stage;
    Viewpoint viewpoint;
    Extent whole;    /* all that must show */
    Extent travel;   /* of the subject */
    Extent relative; /* the mechanism, measured from the subject */
    Vector follows;  /* 1 on each axis along which it follows, and otherwise 0 */
    Framing framing; /* with the extent that it settled on */
    Rectangle seen;  /* about the target, in the model's lengths */
} Shot;

Shot shot_start(Viewpoint viewpoint, const Framing *framing);
/* Takes in the present poses of the painter's figures. It moves the painter's camera. */
void shot_survey(Shot *shot, const Painter *painter, Camera *camera);
void shot_end_stage(Shot *shot, Camera *camera);

/* Once it is ready, for the figures' present poses. */
void shot_aim(const Shot *shot, const Figures *figures, Rectangle area, Camera *camera);

#endif
