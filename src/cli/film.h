/* Draws footage as an animation, a still or a strobe picture. */
#ifndef PENDULA_CLI_FILM_H
#define PENDULA_CLI_FILM_H

#include "cli/footage.h"
#include "draw/scene.h"

typedef struct {
    SheetSpec sheet; /* SHEET_PIXELS makes a GIF; the unit is not used */
    bool may_trim;   /* the sheet, to the shape of the motion */
    Viewpoint viewpoint;
    double frame_rate, speed; /* of a GIF */
    Moments strobe;           /* with no count or interval for a still */
    double trail;             /* seconds; 0 for none, or NaN for what suits the kind of picture */
    bool forces, clock;
    const char *title; /* may be NULL */
} FilmStyle;

/* Write errors may be left on the file. */
bool film_write(const Footage *footage, const FilmStyle *style, Meter meter, FILE *file,
                Error *error);

#endif
