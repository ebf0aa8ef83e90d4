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

static bool evenly_spaced(const Ticks *ticks)
{
    const Tick *at = ticks->at;
    bool even = ticks->count >= 2;
    for (int i = 2; i < ticks->count; i++)
        even &= fabs(at[i].fraction - 2 * at[i - 1].fraction + at[i - 2].fraction) < 1e-2;
    return even;
}

/* Ticks that fall one row apart here and two there would read as a mistake. */
static void thin_uneven_ticks(Ticks *ticks, PlotCells cells)
{
    bool adjacent = false, apart = false;
    for (int i = 1; i < ticks->count; i++) {
        int gap = axes_row_of(cells, ticks->at[i - 1].fraction) -
                  axes_row_of(cells, ticks->at[i].fraction);
        adjacent |= gap <= 1;
        apart |= gap != 1;
    }
    if (!adjacent || !apart || ticks->count < 3 || !evenly_spaced(ticks))
        return;
    int first = 0, kept = 0;
    for (int i = ticks->count - 1; i >= 0 && ticks->count > 3; i--) {
        /* 0 stays, or else 1, which is the origin of a logarithmic scale. */
        const char *label = ticks->at[i].label.text;
        first = strcmp(label, "0") == 0 || strcmp(label, "1") == 0 ? i % 2 : first;
    }
    for (int i = first; i < ticks->count; i += 2)
        ticks->at[kept++] = ticks->at[i];
    ticks->count = kept;
}

/* Widens the scale a little, if that puts evenly spaced ticks in the middles of rows. */
static void align_ticks_to_rows(Scale *scale, Ticks *ticks, int rows)
{
    if (!evenly_spaced(ticks))
        return;
    double dots = rows * CELL_HEIGHT - 1, first = ticks->at[0].fraction;
    double step = ticks->at[1].fraction - first, middle = (CELL_HEIGHT - 1) / 2.0;
    for (int apart = (int)(step * dots / CELL_HEIGHT); apart > 0.75 * step * rows; apart--) {
        double shrink = apart * CELL_HEIGHT / (step * dots);
        double spare = (1 - shrink) * dots, below = first * shrink * dots;
        double first_dot = middle + CELL_HEIGHT * round((below + spare / 2 - middle) / CELL_HEIGHT);
        double start = (first_dot - below) / dots, span = (scale->high - scale->low) / shrink;
        if (start < 0 || start + shrink > 1 || !(fabs(scale->low) + span < 1e300))
            continue;
        scale->low -= start * span;
        scale->high = scale->low + span;
        for (int i = 0; i < ticks->count; i++)
            ticks->at[i].fraction = start + shrink * ticks->at[i].fraction;
        return;
    }
}

Ticks axes_choose_y_ticks(Scale *scale, PlotCells plot, bool may_widen)
{
    Ticks ticks = scale_ticks(scale, (int)clamp_between(1 + plot.rows / 2.0, 3, 11));
    if (may_widen)
        align_ticks_to_rows(scale, &ticks, plot.rows);
    thin_uneven_ticks(&ticks, plot);
    return ticks;
}
