/* Which rough contacts stick and which slide. A resting gap and a stuck slip are zero to rounding,
 * so a row tells, and a replay shows the same as the run. */
#ifndef PENDULA_DRAW_TOUCHES_H
#define PENDULA_DRAW_TOUCHES_H

#include "draw/ink.h"
#include "sim/readout.h"

/* A contact that is open, or has no friction, is TOUCH_NONE. */
typedef enum { TOUCH_NONE, TOUCH_STUCK, TOUCH_SLIDING, TOUCH_KINDS } Touch;

typedef struct {
    const char *word;
    char symbol;
    Ink ink;
} TouchStyle;

typedef struct {
    const Model *model; /* borrowed */
    Readout *readout;   /* NULL if no contact is rough */
    Touch *all;         /* for each contact */
} Touches;

/* Free them even if this fails. */
bool touches_build(Touches *touches, const Model *model, Error *error);
void touches_free(Touches *touches);
/* `length` is the size of the mechanism. */
void touches_update(Touches *touches, const double *parameters, const double *row, double length);

TouchStyle touch_style(Touch touch);

#endif
