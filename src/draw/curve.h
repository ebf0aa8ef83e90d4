/* A stream of points, thinned to bounded memory so that its chart looks the same.
 *
 * A line keeps the lowest and highest point of each narrow stretch of x. One that doubles back too
 * often for that, and loose points, keep what covers new ground on a grid. The extremes stay. */
#ifndef PENDULA_DRAW_CURVE_H
#define PENDULA_DRAW_CURVE_H

#include <stddef.h>

#include "draw/plane.h"

typedef enum { CURVE_LINE, CURVE_POINTS, CURVE_MARKED_LINE } CurveStyle;

/* Enough for any terminal or SVG. A curve takes at most about 50 bytes for each. */
enum { CURVE_DEFAULT_LIMIT = 1 << 16 };

typedef struct Curve Curve;

/* NULL without memory. Nothing is thinned until there are `limit` points. */
Curve *curve_create(CurveStyle style, size_t limit);
void curve_destroy(Curve *curve);

/* A point that is not finite breaks the line. */
void curve_add(Curve *curve, double x, double y);
/* Valid until the next change. */
const Point *curve_points(Curve *curve, size_t *count);

#endif
