/* The frame of a chart in character cells: axis lines, ticks and their labels. */
#ifndef PENDULA_DRAW_AXES_H
#define PENDULA_DRAW_AXES_H

#include "draw/canvas.h"
#include "draw/scale.h"

/* The cells that hold the data. The axes go to their left and below them. */
typedef struct {
    int left, top, columns, rows;
} PlotCells;

/* Ticks that fall evenly on the rows, where that can be had. */
Ticks axes_choose_y_ticks(Scale *scale, PlotCells plot, bool may_widen);
void axes_draw_y(Canvas *canvas, PlotCells plot, const Ticks *ticks);

/* The labels take one row, after another for the line if `ruled`. They keep left of `end`. */
void axes_draw_x(Canvas *canvas, PlotCells plot, const Ticks *ticks, bool ruled, int end);

int axes_row_of(PlotCells plot, double fraction);

#endif
