#include "draw/axes.h"

#include <string.h>

static void put_rule(Canvas *canvas, int column, int row, const char *drawn, const char *ascii)
{
    canvas_text(canvas, column, row, canvas->glyphs == GLYPHS_ASCII ? ascii : drawn, INK_FRAME);
}

int axes_row_of(PlotCells plot, double fraction)
{
    return plot.top + (int)lround((1 - fraction) * (plot.rows * CELL_HEIGHT - 1)) / CELL_HEIGHT;
}

void axes_draw_y(Canvas *canvas, PlotCells plot, const Ticks *ticks)
{
    for (int row = 0; row < plot.rows; row++)
        put_rule(canvas, plot.left - 1, plot.top + row, "│", "|");
    int previous = -1;
    for (int i = 0; i < ticks->count; i++) {
        const char *label = ticks->at[i].label.text;
        int row = axes_row_of(plot, ticks->at[i].fraction);
        int column = plot.left - 1 - (int)strlen(label);
        if (row == previous || column < 0)
            continue;
        canvas_text(canvas, column, row, label, INK_FRAME);
        put_rule(canvas, plot.left - 1, row, "┤", "+");
        previous = row;
    }
}

void axes_draw_x(Canvas *canvas, PlotCells plot, const Ticks *ticks, bool ruled, int end)
{
    int row = plot.top + plot.rows, free_from = 0;
    if (ruled) {
        put_rule(canvas, plot.left - 1, row, "└", "+");
        for (int column = 0; column < plot.columns; column++)
            put_rule(canvas, plot.left + column, row, "─", "-");
    }
    for (int i = 0; i < ticks->count; i++) {
        const Tick *tick = &ticks->at[i];
        int column =
            plot.left + (int)lround(tick->fraction * (plot.columns * CELL_WIDTH - 1)) / CELL_WIDTH;
        int width = (int)strlen(tick->label.text), start = column - width / 2;
        start = start + width > canvas->columns ? canvas->columns - width : start;
        if (start < free_from || start + width > end)
            continue;
        if (ruled)
            put_rule(canvas, column, row, "┬", "+");
        free_from = canvas_text(canvas, start, row + ruled, tick->label.text, INK_FRAME) + 1;
    }
}
