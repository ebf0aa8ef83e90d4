/* Charts with axes, units and a legend, on a canvas. */
#ifndef PENDULA_DRAW_CHART_H
#define PENDULA_DRAW_CHART_H

#include "draw/canvas.h"
#include "draw/chart_data.h"

/* Fills the canvas. The legend and names take one row at the top, and the x ticks one at the
 * bottom; a small canvas does without them. */
void chart_draw(const Chart *chart, Canvas *canvas);

#endif
