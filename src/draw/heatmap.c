#include "draw/heatmap.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/utf8.h"
#include "draw/axes.h"
#include "draw/font.h"
#include "draw/sheet.h"

typedef struct {
    double mean, count;
} Bin;

/* The bins run from low to high along both axes, row by row. */
struct Heatmap {
    HeatmapSpec spec;
    size_t width, height;
    double lowest, highest; /* of the values' measures */
    double set_count;
    Bin bins[];
};

/* Each ramp grows steadily lighter, as ink_ramp does. */
static const short terminal_ramp[] = {17, 53, 54, 90, 126, 162, 168, 203, 209, 215, 222, 229};
static const char shade_ramp[] = ".:-=+*#%@";
static const Colour MISSING_PIXEL = {150, 170, 170};
enum { MISSING_COLOUR = 66 };
static const char MISSING_LABEL[] = "no value";

Heatmap *heatmap_create(const HeatmapSpec *spec, Error *error)
{
    size_t width = (size_t)clamp_between((double)spec->x_count, 1, HEATMAP_MAX_SIDE);
    size_t height = (size_t)clamp_between((double)spec->y_count, 1, HEATMAP_MAX_SIDE);
    Heatmap *map = calloc(1, sizeof *map + width * height * sizeof *map->bins);
    if (!map) {
        (void)error_no_memory(error);
        return NULL;
    }
    *map = (Heatmap){*spec, width, height, INFINITY, -INFINITY, 0};
    return map;
}

void heatmap_destroy(Heatmap *map)
{
    free(map);
}

static void bin_merge(Bin *bin, Bin other)
{
    if (other.count == 0)
        return;
    bin->count += other.count;
    double share = other.count / bin->count;
    bin->mean = (1 - share) * bin->mean + share * other.mean;
}

static size_t bin_index(const Axis *axis, size_t index, size_t count, size_t bins)
{
    size_t rising = axis->low > axis->high ? count - 1 - index : index;
    return (size_t)fmin((double)rising * (double)bins / (double)count, (double)bins - 1);
}

void heatmap_set(Heatmap *map, size_t x_index, size_t y_index, double value)
{
    const HeatmapSpec *spec = &map->spec;
    double measure = axis_measure(&spec->value, value);
    if (!isfinite(measure) || x_index >= spec->x_count || y_index >= spec->y_count)
        return;
    size_t x = bin_index(&spec->x, x_index, spec->x_count, map->width);
    size_t y = bin_index(&spec->y, y_index, spec->y_count, map->height);
    bin_merge(&map->bins[y * map->width + x], (Bin){value, 1});
    map->lowest = fmin(map->lowest, measure);
    map->highest = fmax(map->highest, measure);
    map->set_count++;
}

static bool has_gaps(const Heatmap *map)
{
    return map->set_count < (double)map->spec.x_count * (double)map->spec.y_count;
}

static Scale value_scale(const Heatmap *map)
{
    return scale_between(map->lowest, map->highest, map->spec.value.logarithmic, 0);
}

/* Each point of the grid is the middle of its patch. */
static Scale grid_scale(const Axis *axis, size_t count)
{
    return scale_between(fmin(axis->low, axis->high), fmax(axis->low, axis->high), false,
                         count > 1 ? 0.5 / (double)(count - 1) : 0);
}

/* Where pixel (x, y) from the top left of a width x height picture lies on the scale, or NaN. */
static double sample(const Heatmap *map, const Scale *scale, int x, int y, int width, int height)
{
    size_t from_bottom = (size_t)(height - 1 - y);
    size_t left = (size_t)x * map->width / (size_t)width;
    size_t right = (size_t)(x + 1) * map->width / (size_t)width;
    size_t bottom = from_bottom * map->height / (size_t)height;
    size_t top = (from_bottom + 1) * map->height / (size_t)height;
    Bin total = {0};
    for (size_t row = bottom; row == bottom || row < top; row++) {
        for (size_t column = left; column == left || column < right; column++)
            bin_merge(&total, map->bins[row * map->width + column]);
    }
    return total.count > 0 ? clamp_between(scale_fraction(scale, total.mean), 0, 1) : NAN;
}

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
    Scale x = grid_scale(&spec->x, spec->x_count), y = grid_scale(&spec->y, spec->y_count);
    Scale values = value_scale(map);
    PlotCells plot = {.top = 1, .rows = (int)clamp_between(rows - FRAME_ROWS, 2, HEATMAP_MAX_SIDE)};
    Ticks y_ticks = scale_ticks(&y, 2 + plot.rows / 3);
    Ticks value_ticks = scale_ticks(&values, 1 + plot.rows / 2);
    AxisTitle value_title = axis_title(&spec->value), x_title = axis_title(&spec->x);
    int beside = BAR_GAP + BAR_WIDTH + 1 + (int)fmax(value_ticks.label_width, sizeof MISSING_LABEL);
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
    const Scale values = value_scale(map);
    Canvas frame = {0};
    PlotCells plot = draw_frame(map, &frame, columns, rows, glyphs);
    int bar = plot.left + plot.columns + BAR_GAP, halves = 2 * plot.rows;
    if (has_gaps(map))
        canvas_text(&frame, bar, frame.rows - 1, colour ? "x  no value" : "blank: none", INK_TEXT);
    for (int row = 0; row < frame.rows; row++) {
        int half = 2 * (row - plot.top), printed = 0;
        if (half >= 0 && half < halves) {
            print_cells(&printer, &frame, row, 0, plot.left);
            for (int x = 0; x < plot.columns; x++)
                print_patch(&printer, sample(map, &values, x, half, plot.columns, halves),
                            sample(map, &values, x, half + 1, plot.columns, halves));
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

static Colour pixel_colour(double fraction)
{
    return isnan(fraction) ? MISSING_PIXEL : ink_ramp(fraction);
}

enum { PNG_SIDE = 720, PNG_MARGIN = 20, PNG_TICK = 6, PNG_BAR = 24, PNG_LINE = 28 };
enum { PNG_TYPE = 18, PNG_CAPITAL = 13, PNG_DIGIT = 11 }; /* the em, and letters' sizes in it */

/* A whole number of pixels for each bin. */
static int png_side(size_t bins)
{
    return (int)(bins * ((PNG_SIDE + bins - 1) / bins));
}

static int text_width(const char *text)
{
    return (int)ceil(PNG_TYPE * font_width(text));
}

/* `y` is the height of the capitals' middle. */
static void paint_label(Sheet *sheet, int x, int y, Anchor anchor, const char *text)
{
    sheet_text(sheet, (Point){x, y + (PNG_CAPITAL + 1) / 2.0}, text,
               (Lettering){sheet_colour(sheet, INK_TEXT), PNG_TYPE, .anchor = anchor});
}

/* Beside an upright edge at x: to its left, or to its right. */
static void paint_upright_ticks(Sheet *sheet, const Ticks *ticks, int x, int top, int height,
                                bool on_left)
{
    for (int i = 0; i < ticks->count; i++) {
        int y = top + (int)lround((1 - ticks->at[i].fraction) * (height - 1));
        bitmap_fill(sheet_bitmap(sheet), on_left ? x - PNG_TICK : x, y, PNG_TICK, 1, (Colour){0});
        paint_label(sheet, x + (on_left ? -2 : 2) * PNG_TICK, y,
                    on_left ? ANCHOR_END : ANCHOR_START, ticks->at[i].label.text);
    }
}

static void paint_x_axis(Sheet *sheet, const HeatmapSpec *spec, int left, int y, int width)
{
    Scale scale = grid_scale(&spec->x, spec->x_count);
    Ticks ticks = scale_ticks_across(&scale, width / PNG_DIGIT);
    for (int i = 0; i < ticks.count; i++) {
        int x = left + (int)lround(ticks.at[i].fraction * (width - 1));
        bitmap_fill(sheet_bitmap(sheet), x, y, 1, PNG_TICK, (Colour){0});
        paint_label(sheet, x, y + 3 * PNG_TICK, ANCHOR_MIDDLE, ticks.at[i].label.text);
    }
    paint_label(sheet, left + width / 2, y + 3 * PNG_TICK + PNG_LINE, ANCHOR_MIDDLE,
                axis_title(&spec->x).text);
}

bool heatmap_write_png(const Heatmap *map, FILE *file, Error *error)
{
    const HeatmapSpec *spec = &map->spec;
    Scale y_scale = grid_scale(&spec->y, spec->y_count), values = value_scale(map);
    Ticks y_ticks = scale_ticks(&y_scale, 9), value_ticks = scale_ticks(&values, 11);
    AxisTitle value_title = axis_title(&spec->value);
    int width = png_side(map->width), height = png_side(map->height), top = PNG_MARGIN + PNG_LINE;
    int left = PNG_MARGIN + 2 * PNG_TICK + PNG_DIGIT * y_ticks.label_width;
    int bar = left + width + PNG_LINE, labels = bar + PNG_BAR + 2 * PNG_TICK;
    int right = labels + (int)fmax(PNG_DIGIT * value_ticks.label_width,
                                   has_gaps(map) ? text_width(MISSING_LABEL) : 0);
    const SheetSpec size = {SHEET_PNG, right + PNG_MARGIN,
                            .height = top + height + 2 * PNG_LINE + PNG_MARGIN};
    Sheet *sheet = sheet_create(size, file, error);
    if (!sheet)
        return false;

    Bitmap *bitmap = sheet_bitmap(sheet);
    bitmap_fill(bitmap, left - 1, top - 1, width + 2, height + 2, (Colour){0});
    bitmap_fill(bitmap, bar - 1, top - 1, PNG_BAR + 2, height + 2, (Colour){0});
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++)
            bitmap_fill(bitmap, left + x, top + y, 1, 1,
                        pixel_colour(sample(map, &values, x, y, width, height)));
        bitmap_fill(bitmap, bar, top + y, PNG_BAR, 1, pixel_colour(1 - y / (height - 1.0)));
    }
    paint_upright_ticks(sheet, &y_ticks, left, top, height, true);
    paint_upright_ticks(sheet, &value_ticks, bar + PNG_BAR, top, height, false);
    paint_x_axis(sheet, spec, left, top + height, width);
    paint_label(sheet, PNG_MARGIN, PNG_MARGIN, ANCHOR_START, axis_title(&spec->y).text);
    paint_label(sheet, (int)fmin(bar, right - text_width(value_title.text)), PNG_MARGIN,
                ANCHOR_START, value_title.text);
    if (has_gaps(map)) {
        int y = top + height + 3 * PNG_TICK + PNG_LINE;
        bitmap_fill(bitmap, bar, y - PNG_CAPITAL / 2, PNG_BAR, PNG_CAPITAL, MISSING_PIXEL);
        paint_label(sheet, labels, y, ANCHOR_START, MISSING_LABEL);
    }
    return sheet_finish(sheet, error);
}
