/* A heat map in pixels. */
#include "draw/axes.h"
#include "draw/font.h"
#include "draw/heatmap_grid.h"
#include "draw/sheet.h"

static const Colour MISSING_PIXEL = {150, 170, 170};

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
    Scale scale = heatmap_grid_scale(&spec->x, spec->x_count);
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
    Scale y_scale = heatmap_grid_scale(&spec->y, spec->y_count), values = heatmap_value_scale(map);
    Ticks y_ticks = scale_ticks(&y_scale, 9), value_ticks = scale_ticks(&values, 11);
    AxisTitle value_title = axis_title(&spec->value);
    int width = png_side(map->width), height = png_side(map->height), top = PNG_MARGIN + PNG_LINE;
    int left = PNG_MARGIN + 2 * PNG_TICK + PNG_DIGIT * y_ticks.label_width;
    int bar = left + width + PNG_LINE, labels = bar + PNG_BAR + 2 * PNG_TICK;
    int right = labels + (int)fmax(PNG_DIGIT * value_ticks.label_width,
                                   heatmap_has_gaps(map) ? text_width(HEATMAP_MISSING_LABEL) : 0);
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
                        pixel_colour(heatmap_sample(map, &values, x, y, width, height)));
        bitmap_fill(bitmap, bar, top + y, PNG_BAR, 1, pixel_colour(1 - y / (height - 1.0)));
    }
    paint_upright_ticks(sheet, &y_ticks, left, top, height, true);
    paint_upright_ticks(sheet, &value_ticks, bar + PNG_BAR, top, height, false);
    paint_x_axis(sheet, spec, left, top + height, width);
    paint_label(sheet, PNG_MARGIN, PNG_MARGIN, ANCHOR_START, axis_title(&spec->y).text);
    paint_label(sheet, (int)fmin(bar, right - text_width(value_title.text)), PNG_MARGIN,
                ANCHOR_START, value_title.text);
    if (heatmap_has_gaps(map)) {
        int y = top + height + 3 * PNG_TICK + PNG_LINE;
        bitmap_fill(bitmap, bar, y - PNG_CAPITAL / 2, PNG_BAR, PNG_CAPITAL, MISSING_PIXEL);
        paint_label(sheet, labels, y, ANCHOR_START, HEATMAP_MISSING_LABEL);
    }
    return sheet_finish(sheet, error);
}
