/* A heat map in a terminal's cells. */
#include <string.h>

#include "base/array.h"
#include "base/utf8.h"
#include "draw/axes.h"
#include "draw/heatmap_grid.h"

/* Each ramp grows steadily lighter, as ink_ramp does. */
static const short terminal_ramp[] = {17, 53, 54, 90, 126, 162, 168, 203, 209, 215, 222, 229};
static const char shade_ramp[] = ".:-=+*#%@";
enum { MISSING_COLOUR = 66 };

static size_t ramp_step(double fraction, size_t steps)
{
    return (size_t)clamp_between(fraction * (double)steps, 0, (double)steps - 1);
}

typedef struct {
    FILE *file;
    Glyphs glyphs;
    bool colour;
} Printer;

static int terminal_colour(double fraction)
{
    return isnan(fraction) ? MISSING_COLOUR
                           : terminal_ramp[ramp_step(fraction, ARRAY_LENGTH(terminal_ramp))];
}

static void print_patch(const Printer *printer, double upper, double lower)
{
    double mean = isnan(upper) ? lower : isnan(lower) ? upper : (upper + lower) / 2;
    if (!printer->colour)
        fputc(isnan(mean) ? ' ' : shade_ramp[ramp_step(mean, strlen(shade_ramp))], printer->file);
    else if (printer->glyphs == GLYPHS_ASCII || isnan(mean))
        fprintf(printer->file, "\033[39;48;5;%dm%c", terminal_colour(mean),
                isnan(mean) ? 'x' : ' ');
    else
        fprintf(printer->file, "\033[38;5;%d;48;5;%dm▀", terminal_colour(upper),
                terminal_colour(lower));
}

static void print_cells(const Printer *printer, const Canvas *frame, int row, int from, int to)
{
    if (printer->colour)
        fputs("\033[m", printer->file);
    bool ends_line = to == frame->columns;
    while (ends_line && from < to && canvas_glyph(frame, to - 1, row).code == ' ')
        to--;
    for (int column = from; column < to; column++) {
        char bytes[UTF8_MAX_BYTES];
        fwrite(bytes, 1, utf8_encode(canvas_glyph(frame, column, row).code, bytes), printer->file);
    }
}

enum { BAR_GAP = 2, BAR_WIDTH = 2, FRAME_ROWS = 4 };

/* All the text, with room left for the map and for the scale's bar on its right. */
static PlotCells draw_frame(const Heatmap *map, Canvas *frame, int columns, int rows, Glyphs glyphs)
{
    const HeatmapSpec *spec = &map->spec;
    Scale x = heatmap_grid_scale(&spec->x, spec->x_count),
          y = heatmap_grid_scale(&spec->y, spec->y_count);
    Scale values = heatmap_value_scale(map);
    PlotCells plot = {.top = 1, .rows = (int)clamp_between(rows - FRAME_ROWS, 2, HEATMAP_MAX_SIDE)};
    Ticks y_ticks = scale_ticks(&y, 2 + plot.rows / 3);
    Ticks value_ticks = scale_ticks(&values, 1 + plot.rows / 2);
    AxisTitle value_title = axis_title(&spec->value), x_title = axis_title(&spec->x);
    int beside =
        BAR_GAP + BAR_WIDTH + 1 + (int)fmax(value_ticks.label_width, sizeof HEATMAP_MISSING_LABEL);
    plot.left = y_ticks.label_width + 1;
    plot.columns = (int)clamp_between(columns - plot.left - beside, 2, 2.5 * plot.rows);
    int bar = plot.left + plot.columns + BAR_GAP;
    canvas_reset(frame, columns, plot.rows + FRAME_ROWS, glyphs);

    Ticks x_ticks = scale_ticks_across(&x, plot.columns);
    axes_draw_y(frame, plot, &y_ticks);
    axes_draw_x(frame, plot, &x_ticks, true, columns);
    int after = canvas_text(frame, 0, 0, axis_title(&spec->y).text, INK_TEXT) + 2;
    int title_at = (int)fmin(bar, columns - (double)utf8_count(value_title.text));
    canvas_text(frame, title_at > after ? title_at : after, 0, value_title.text, INK_TEXT);
    canvas_text(frame, plot.left + (int)fmax(0, plot.columns - (int)utf8_count(x_title.text)) / 2,
                frame->rows - 1, x_title.text, INK_TEXT);
    for (int i = 0, previous = -1; i < value_ticks.count; i++) {
        int row = axes_row_of(plot, value_ticks.at[i].fraction);
        if (row != previous)
            canvas_text(frame, bar + BAR_WIDTH + 1, row, value_ticks.at[i].label.text, INK_TEXT);
        previous = row;
    }
    return plot;
}

bool heatmap_print(const Heatmap *map, FILE *file, int columns, int rows, Glyphs glyphs,
                   bool colour)
{
    const Printer printer = {file, glyphs, colour};
    const Scale values = heatmap_value_scale(map);
    Canvas frame = {0};
    PlotCells plot = draw_frame(map, &frame, columns, rows, glyphs);
    int bar = plot.left + plot.columns + BAR_GAP, halves = 2 * plot.rows;
    if (heatmap_has_gaps(map))
        canvas_text(&frame, bar, frame.rows - 1, colour ? "x  no value" : "blank: none", INK_TEXT);
    for (int row = 0; row < frame.rows; row++) {
        int half = 2 * (row - plot.top), printed = 0;
        if (half >= 0 && half < halves) {
            print_cells(&printer, &frame, row, 0, plot.left);
            for (int x = 0; x < plot.columns; x++)
                print_patch(&printer, heatmap_sample(map, &values, x, half, plot.columns, halves),
                            heatmap_sample(map, &values, x, half + 1, plot.columns, halves));
            print_cells(&printer, &frame, row, bar - BAR_GAP, bar);
            for (int x = 0; x < BAR_WIDTH; x++)
                print_patch(&printer, 1 - half / (halves - 1.0), 1 - (half + 1) / (halves - 1.0));
            printed = bar + BAR_WIDTH;
        }
        print_cells(&printer, &frame, row, printed, frame.columns);
        fputc('\n', file);
    }
    const bool drawn = frame.rows > 0;
    canvas_free(&frame);
    return drawn;
}
