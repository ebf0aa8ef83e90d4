#include "draw/chart_sheet.h"

#include "base/array.h"
#include "draw/font.h"
#include "draw/scale.h"

enum {
    WIDTH = 800,
    PLOT_HEIGHT = 400,
    MARGIN = 24,
    LINE_HEIGHT = 20,
    FOOT = 3 * LINE_HEIGHT - 6,
    TYPE_SIZE = 13,
    TITLE_SIZE = 16,
    CHARACTER_WIDTH = 8, /* a generous guess, at this size of type */
    KEY_WIDTH = 28,      /* of a legend's sample */
    FEW_POINTS = 200,    /* each can have a mark with a shape */
    PNG_ZOOM = 2,        /* so that it stays sharp on a slide */
    BAR_WIDTH = 12,      /* of the scale of shades */
    BAR_STEPS = 64,
    MAX_MARK_CORNERS = 4
};

static const double CLIP_MARGIN = 0.01;

/* With the colours, these tell series apart in print too. */
static const double dashes[][MAX_DASHES] = {{0}, {8, 3}, {2, 3}, {9, 3, 2, 3}, {4, 4}};
static const struct {
    size_t count; /* none for a disc */
    Point corners[MAX_MARK_CORNERS];
} marks[] = {{0, {{0, 0}}},
             {4, {{-3, -3}, {3, -3}, {3, 3}, {-3, 3}}},
             {3, {{0, -4}, {4, 3}, {-4, 3}}},
             {4, {{0, -4}, {4, 0}, {0, 4}, {-4, 0}}},
             {3, {{0, 4}, {4, -3}, {-4, -3}}}};

typedef struct {
    const Chart *chart;
    Sheet *sheet; /* NULL while it is measured */
    Scale x, y, shade;
    Ticks y_ticks, shade_ticks;
    Rectangle area;
} SheetPlot;

static Point place_fractions(const SheetPlot *plot, double across, double up)
{
    Point size = point_minus(plot->area.high, plot->area.low);
    return (Point){plot->area.low.x + across * size.x, plot->area.high.y - up * size.y};
}

static Point place(const SheetPlot *plot, Point point)
{
    return place_fractions(plot, scale_fraction(&plot->x, point.x),
                           scale_fraction(&plot->y, point.y));
}

static Lettering plain(const Sheet *sheet, Anchor anchor)
{
    return (Lettering){sheet_colour(sheet, INK_TEXT), TYPE_SIZE, .anchor = anchor};
}

static void paint_axes(const SheetPlot *plot)
{
    Sheet *sheet = plot->sheet;
    const Point low = plot->area.low, high = plot->area.high;
    const LineStyle grid = {sheet_colour(sheet, INK_FAINT), .width = 1};
    Lettering centred = plain(sheet, ANCHOR_MIDDLE);
    const Ticks x_ticks = scale_ticks_across(&plot->x, (int)(high.x - low.x) / CHARACTER_WIDTH);
    for (int i = 0; i < x_ticks.count; i++) {
        Point foot = place_fractions(plot, x_ticks.at[i].fraction, 0);
        sheet_line(sheet, foot, (Point){foot.x, low.y}, &grid);
        sheet_text(sheet, (Point){foot.x, foot.y + 18}, x_ticks.at[i].label.text, centred);
    }
    for (int i = 0; i < plot->y_ticks.count; i++) {
        Point foot = place_fractions(plot, 0, plot->y_ticks.at[i].fraction);
        sheet_line(sheet, foot, (Point){high.x, foot.y}, &grid);
        sheet_text(sheet, (Point){foot.x - 6, foot.y + 4}, plot->y_ticks.at[i].label.text,
                   plain(sheet, ANCHOR_END));
    }
    sheet_outline(sheet, (Point[]){low, {high.x, low.y}, high, {low.x, high.y}}, 4,
                  &(LineStyle){sheet_colour(sheet, INK_FRAME), .width = 1});
    Point middle = place_fractions(plot, 0.5, 0.5);
    sheet_text(sheet, (Point){middle.x, high.y + 2 * LINE_HEIGHT}, axis_title(&plot->chart->x).text,
               centred);
    centred.upwards = true;
    sheet_text(sheet, (Point){MARGIN, middle.y}, axis_title(&plot->chart->y).text, centred);
}

/* The palest shades would be lost on a light ground, and the darkest on a dark one. */
static Colour shade_colour(double fraction)
{
    return ink_ramp(0.1 + 0.65 * fraction);
}

static void paint_shades(const SheetPlot *plot)
{
    Sheet *sheet = plot->sheet;
    const double left = plot->area.high.x + BAR_WIDTH, right = left + BAR_WIDTH;
    /* Each step covers the rest of the bar, so that no seam shows. */
    for (int i = 0; i < BAR_STEPS; i++) {
        const double foot = place_fractions(plot, 0, (double)i / BAR_STEPS).y;
        sheet_rectangle(sheet, (Rectangle){{left, plot->area.low.y}, {right, foot}},
                        shade_colour((i + 0.5) / BAR_STEPS));
    }
    for (int i = 0; i < plot->shade_ticks.count; i++) {
        const Tick *tick = &plot->shade_ticks.at[i];
        sheet_text(sheet, (Point){right + 6, place_fractions(plot, 0, tick->fraction).y + 4},
                   tick->label.text, plain(sheet, ANCHOR_START));
    }
    Lettering upright = plain(sheet, ANCHOR_MIDDLE);
    upright.upwards = true;
    sheet_text(sheet, (Point){sheet_size(sheet).x - MARGIN + 8, place_fractions(plot, 0, 0.5).y},
               axis_title(&plot->chart->shade).text, upright);
}

static Colour series_colour(const SheetPlot *plot, size_t index)
{
    const double *shades = plot->chart->shades;
    return shades ? shade_colour(scale_fraction(&plot->shade, shades[index]))
                  : sheet_colour(plot->sheet, ink_series(index));
}

/* Shaded series all have the first one's line and mark. */
static size_t pattern_of(const SheetPlot *plot, size_t index)
{
    return plot->chart->shades ? 0 : index;
}

static LineStyle series_stroke(const SheetPlot *plot, size_t index)
{
    LineStyle stroke = {series_colour(plot, index), .width = 1.5};
    for (int i = 0; i < MAX_DASHES; i++)
        stroke.dashes[i] = dashes[pattern_of(plot, index) % ARRAY_LENGTH(dashes)][i];
    return stroke;
}

static void paint_line(const SheetPlot *plot, size_t index)
{
    const Series *series = &plot->chart->series[index];
    const LineStyle stroke = series_stroke(plot, index);
    Point previous = POINT_NONE;
    for (size_t i = 0; i < series->count; i++) {
        Point to = place(plot, series->points[i]);
        Point from = point_is_finite(previous) ? previous : to;
        previous = to;
        if (rectangle_clip(rectangle_grown(plot->area, CLIP_MARGIN), &from, &to))
            sheet_line(plot->sheet, from, to, &stroke);
    }
}

static void paint_mark(const SheetPlot *plot, size_t index, Point at)
{
    Sheet *sheet = plot->sheet;
    const Colour colour = series_colour(plot, index);
    const size_t shape = pattern_of(plot, index) % ARRAY_LENGTH(marks);
    Point corners[MAX_MARK_CORNERS];
    for (size_t i = 0; i < MAX_MARK_CORNERS; i++)
        corners[i] = point_along(at, marks[shape].corners[i], 1.1);
    if (marks[shape].count)
        sheet_polygon(sheet, corners, marks[shape].count, colour);
    else
        sheet_disc(sheet, at, 3.25, colour);
}

static void paint_points(const SheetPlot *plot, size_t index)
{
    const Series *series = &plot->chart->series[index];
    const LineStyle speck = {series_colour(plot, index), .width = 2};
    const size_t crowd = series->count * (plot->chart->shades ? plot->chart->series_count : 1);
    for (size_t i = 0; i < series->count; i++) {
        Point at = place(plot, series->points[i]);
        if (!rectangle_holds(rectangle_grown(plot->area, CLIP_MARGIN), at))
            continue;
        if (crowd > FEW_POINTS)
            sheet_line(plot->sheet, at, at, &speck);
        else
            paint_mark(plot, index, at);
    }
}

static void paint_key(const SheetPlot *plot, size_t index, Point at)
{
    Sheet *sheet = plot->sheet;
    const Series *series = &plot->chart->series[index];
    const LineStyle stroke = series_stroke(plot, index);
    if (series->style != CURVE_POINTS)
        sheet_line(sheet, (Point){at.x, at.y - 4}, (Point){at.x + KEY_WIDTH, at.y - 4}, &stroke);
    if (series->style != CURVE_LINE)
        paint_mark(plot, index, (Point){at.x + KEY_WIDTH / 2.0, at.y - 4});
    sheet_text(sheet, (Point){at.x + KEY_WIDTH + 6, at.y}, series->name,
               plain(sheet, ANCHOR_START));
}

/* The title and the legend. Returns where they end. */
static double paint_heading(const SheetPlot *plot)
{
    const Chart *chart = plot->chart;
    const double left = plot->area.low.x;
    Point at = {left, MARGIN};
    if (chart->title && *chart->title) {
        if (plot->sheet)
            sheet_text(plot->sheet, at, chart->title,
                       (Lettering){sheet_colour(plot->sheet, INK_TEXT), TITLE_SIZE, .bold = true});
        at.y += LINE_HEIGHT + 4;
    }
    for (size_t s = 0; s < chart->series_count; s++) {
        if (!chart_has_legend_entry(chart, s))
            continue;
        /* An SVG's viewer may have a wider font. */
        double width = KEY_WIDTH + MARGIN + 1.15 * TYPE_SIZE * font_width(chart->series[s].name);
        if (at.x > left && at.x + width > plot->area.high.x + MARGIN)
            at = (Point){left, at.y + LINE_HEIGHT};
        if (plot->sheet)
            paint_key(plot, s, at);
        at.x += width;
    }
    return at.x > left ? at.y + 12 : at.y - 8;
}

static void choose_y_ticks(SheetPlot *plot)
{
    plot->y_ticks = scale_ticks(&plot->y, 9);
    plot->area.low.x =
        fmax(plot->area.low.x, MARGIN + LINE_HEIGHT + CHARACTER_WIDTH * plot->y_ticks.label_width);
}

/* With a height of 0, the area has its usual one. */
static SheetPlot lay_out(const Chart *chart, Point size)
{
    SheetPlot plot = {.chart = chart, .area.high.x = size.x - MARGIN - 8};
    scale_fit_chart(chart, &plot.x, &plot.y);
    choose_y_ticks(&plot);
    if (chart->shades) {
        plot.shade = scale_between(chart->shade.low, chart->shade.high, false, 0);
        plot.shade_ticks = scale_ticks(&plot.shade, 9);
        plot.area.high.x -= 2 * BAR_WIDTH + 6 + CHARACTER_WIDTH * plot.shade_ticks.label_width;
    }
    /* Widening y may lengthen its labels, which leaves x less room. */
    double left;
    do {
        left = plot.area.low.x;
        plot.area.low.y = paint_heading(&plot);
        plot.area.high.y = size.y > 0 ? size.y - FOOT : floor(plot.area.low.y) + PLOT_HEIGHT;
        if (chart->equal)
            scale_equalise(&plot.x, &plot.y, point_minus(plot.area.high, plot.area.low));
        choose_y_ticks(&plot);
    } while (plot.area.low.x > left);
    return plot;
}

static void paint_plot(SheetPlot *plot, Sheet *sheet)
{
    plot->sheet = sheet;
    paint_heading(plot);
    paint_axes(plot);
    if (plot->chart->shades)
        paint_shades(plot);
    for (size_t s = 0; s < plot->chart->series_count; s++) {
        if (plot->chart->series[s].style != CURVE_POINTS)
            paint_line(plot, s);
        if (plot->chart->series[s].style != CURVE_LINE)
            paint_points(plot, s);
    }
}

void chart_paint(const Chart *chart, Sheet *sheet)
{
    SheetPlot plot = lay_out(chart, sheet_size(sheet));
    paint_plot(&plot, sheet);
}

bool chart_write(const Chart *chart, SheetFormat format, FILE *file, Error *error)
{
    SheetPlot plot = lay_out(chart, (Point){WIDTH, 0});
    const int zoom = format == SHEET_SVG ? 1 : PNG_ZOOM;
    const int height = (int)plot.area.high.y + FOOT;
    Sheet *sheet = sheet_create(
        (SheetSpec){format, zoom * WIDTH, zoom * height, zoom, GROUND_LIGHT}, file, error);
    if (!sheet)
        return false;
    paint_plot(&plot, sheet);
    return sheet_finish(sheet, error);
}
