/* A camera for a motion that is known beforehand, so that it can hold all of it and keep still. It
 * moves only along an axis on which the mechanism travels far, and then follows it.
 *
 * It is shown the motion twice: first to find where to stand, and then to see what is in view. */
#ifndef PENDULA_DRAW_VANTAGE_H
#define PENDULA_DRAW_VANTAGE_H

#include "draw/painter.h"

typedef struct {
    double azimuth, elevation; /* of the eye, in radians; NaN for the usual ones */
    double zoom;               /* 1 fits the motion */
    Point pan;                 /* right and up, in widths and heights of the picture */
    bool may_follow;
} Viewpoint;

typedef enum { VANTAGE_UNUSED, VANTAGE_PLACING, VANTAGE_SIGHTING, VANTAGE_READY } VantageStage;

typedef struct {
    VantageStage stage;
    Viewpoint viewpoint;
    Extent whole;         /* all that must show */
    Extent travel;        /* of the subject */
    Extent relative;      /* the mechanism, measured from the subject */
    Vector follows;       /* 1 on each axis along which it follows, and otherwise 0 */
    Framing framing;      /* with the extent that it settled on */
    Rectangle seen;       /* about the target, in the model's lengths */
    double longest_arrow; /* likewise */
} Vantage;

Vantage vantage_start(Viewpoint viewpoint, const Framing *framing);
/* Takes in the present poses of the painter's figures. It moves the painter's camera. */
void vantage_survey(Vantage *vantage, const Painter *painter, bool with_forces, Camera *camera);
void vantage_end_stage(Vantage *vantage, Camera *camera);

/* Once it is ready, for the figures' present poses. */
void vantage_aim(const Vantage *vantage, const Figures *figures, Rectangle area, Camera *camera);
/* The width of what it sees over the height; NaN if it follows, and so has more to show. */
double vantage_aspect(const Vantage *vantage);

#endif
