/* How lines and text look in a file. */
#ifndef PENDULA_DRAW_STROKE_H
#define PENDULA_DRAW_STROKE_H

#include "draw/colour.h"
#include "draw/plane.h"

enum { MAX_DASHES = 4 };

/* Ends and joins are round. */
typedef struct {
    Colour colour;
    double width;
    double dashes[MAX_DASHES]; /* lengths drawn and skipped in turn; zeros for a solid line */
} LineStyle;

/* The lengths count in pairs, as far as the last gap. */
static inline int stroke_dash_count(const LineStyle *stroke)
{
    int count = 0;
    while (count < MAX_DASHES && stroke->dashes[count + 1] > 0)
        count += 2;
    return count;
}

typedef enum { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END } Anchor;

typedef struct {
    Colour colour;
    double size;   /* the em */
    Anchor anchor; /* the part of the baseline that is placed */
    bool bold;
    bool upwards; /* it reads from bottom to top */
} Lettering;

#endif
