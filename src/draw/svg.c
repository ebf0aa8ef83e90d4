/* A chart as SVG: one path for each series, and every name as text. */
#include "draw/chart.h"

#include <string.h>

#include "base/array.h"
#include "base/utf8.h"
#include "draw/scale.h"

enum {
    WIDTH = 800,
    PLOT_HEIGHT = 400,
    MARGIN = 24,
    LINE_HEIGHT = 20,
    CHARACTER_WIDTH = 8, /* a generous guess, at this size of type */
    KEY_WIDTH = 28,      /* of a legend's sample */
    FEW_POINTS = 200     /* each can have a mark with a shape */
};

static const double CLIP_MARGIN = 0.01; /* in pixels */

/* With the colours, these tell series apart in print too. */
static const char *const dashes[] = {"none", "8 3", "2 3", "9 3 2 3", "4 4"};
static const char *const mark_paths[] = {"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m-3-3h6v6h-6z",
                                         "m0-4l4 7h-8z", "m0-4l4 4l-4 4l-4-4z", "m0 4l4-7h-8z"};

typedef struct {
    const Chart *chart;
    FILE *file;
    Scale x, y;
    Rectangle area;
} SvgPlot;

/* To a hundredth of a pixel, whatever the locale. */
static NumberText pixels(double value)
{
    return number_text(round(value * 100) / 100);
}

static void write_escaped(FILE *file, const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        uint32_t code;
        size_t size = utf8_decode(text, left, &code);
        if (code == '<' || code == '>' || code == '&')
            fputs(code == '<' ? "&lt;" : code == '>' ? "&gt;" : "&amp;", file);
        else if (code < ' ' || (code >= 0x7F && code < 0xA0) ||
                 (code >= UTF8_INVALID && code <= 0xFFFF))
            fputc('?', file);
        else
            fwrite(text, 1, size, file);
        text += size;
        left -= size;
    }
}

static void write_text(FILE *file, Point at, const char *attributes, const char *text)
{
    if (!text || !*text)
        return;
    fprintf(file, "<text x=\"%s\" y=\"%s\"%s>", pixels(at.x).text, pixels(at.y).text, attributes);
    write_escaped(file, text);
    fputs("</text>\n", file);
}

static void write_step(FILE *file, char command, Point to)
{
    fprintf(file, "%c%s %s", command, pixels(to.x).text, pixels(to.y).text);
}

static Point place_fractions(const SvgPlot *plot, double across, double up)
{
    Point size = point_minus(plot->area.high, plot->area.low);
    return (Point){plot->area.low.x + across * size.x, plot->area.high.y - up * size.y};
}

static Point place(const SvgPlot *plot, Point point)
{
    return place_fractions(plot, scale_fraction(&plot->x, point.x),
                           scale_fraction(&plot->y, point.y));
}

static void write_grid_line(FILE *file, Point from, Point to)
{
    fprintf(file, "<path stroke=\"%s\" d=\"", ink_style(INK_FAINT).on_white);
    write_step(file, 'M', from);
    write_step(file, 'L', to);
    fputs("\"/>\n", file);
}

static void write_axes(const SvgPlot *plot, const Ticks *y_ticks)
{
    static const char centred[] = " text-anchor=\"middle\"";
    FILE *file = plot->file;
    Point size = point_minus(plot->area.high, plot->area.low);
    Ticks x_ticks = scale_ticks_across(&plot->x, (int)size.x / CHARACTER_WIDTH);
    for (int i = 0; i < x_ticks.count; i++) {
        Point foot = place_fractions(plot, x_ticks.at[i].fraction, 0);
        write_grid_line(file, foot, (Point){foot.x, plot->area.low.y});
        write_text(file, (Point){foot.x, foot.y + 18}, centred, x_ticks.at[i].label.text);
    }
    for (int i = 0; i < y_ticks->count; i++) {
        Point foot = place_fractions(plot, 0, y_ticks->at[i].fraction);
        write_grid_line(file, foot, (Point){plot->area.high.x, foot.y});
        write_text(file, (Point){foot.x - 6, foot.y + 4}, " text-anchor=\"end\"",
                   y_ticks->at[i].label.text);
    }
    fprintf(file,
            "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"none\" stroke=\"%s\"/>\n",
            (int)plot->area.low.x, (int)plot->area.low.y, (int)size.x, (int)size.y,
            ink_style(INK_FRAME).on_white);
    Point middle = place_fractions(plot, 0.5, 0.5);
    write_text(file, (Point){middle.x, plot->area.high.y + 2 * LINE_HEIGHT}, centred,
               axis_title(&plot->chart->x).text);
    write_text(file, (Point){-middle.y, MARGIN},
               " text-anchor=\"middle\" transform=\"rotate(-90)\"",
               axis_title(&plot->chart->y).text);
}

static void open_line(FILE *file, size_t index)
{
    fprintf(file,
            "<path fill=\"none\" stroke=\"%s\" stroke-width=\"1.5\" stroke-dasharray=\"%s\" d=\"",
            ink_style(ink_series(index)).on_white, dashes[index % ARRAY_LENGTH(dashes)]);
}

static void write_line(const SvgPlot *plot, size_t index)
{
    const Series *series = &plot->chart->series[index];
    Point previous = POINT_NONE, pen = POINT_NONE;
    open_line(plot->file, index);
    for (size_t i = 0; i < series->count; i++) {
        Point to = place(plot, series->points[i]);
        Point from = point_is_finite(previous) ? previous : to;
        previous = to;
        if (!rectangle_clip(rectangle_grown(plot->area, CLIP_MARGIN), &from, &to))
            continue;
        if (point_distance(from, pen) != 0)
            write_step(plot->file, 'M', from);
        write_step(plot->file, 'L', to);
        if (i % 8 == 7)
            fputc('\n', plot->file);
        pen = to;
    }
    fputs("\"/>\n", plot->file);
}

/* A crowd of points is drawn as the round ends of lines of no length. */
static void write_marks(FILE *file, size_t index, bool crowd, Point at, size_t written)
{
    const char *colour = ink_style(ink_series(index)).on_white;
    if (written == 0)
        fprintf(file, "<path fill=\"%s\" stroke=\"%s\" stroke-width=\"%s\" d=\"", colour, colour,
                crowd ? "2" : "0.5");
    write_step(file, 'M', at);
    fputs(crowd ? "h0" : mark_paths[index % ARRAY_LENGTH(mark_paths)], file);
    if (written % 8 == 7)
        fputc('\n', file);
}

static void write_points(const SvgPlot *plot, size_t index)
{
    const Series *series = &plot->chart->series[index];
    size_t written = 0;
    for (size_t i = 0; i < series->count; i++) {
        Point at = place(plot, series->points[i]);
        if (rectangle_holds(rectangle_grown(plot->area, CLIP_MARGIN), at))
            write_marks(plot->file, index, series->count > FEW_POINTS, at, written++);
    }
    if (written > 0)
        fputs("\"/>\n", plot->file);
}

static void write_key(FILE *file, const Series *series, size_t index, Point at)
{
    Point sample = {at.x, at.y - 4};
    if (series->style != CURVE_POINTS) {
        open_line(file, index);
        write_step(file, 'M', sample);
        fprintf(file, "h%d\"/>\n", KEY_WIDTH);
    }
    if (series->style != CURVE_LINE) {
        write_marks(file, index, false, (Point){sample.x + KEY_WIDTH / 2.0, sample.y}, 0);
        fputs("\"/>\n", file);
    }
    write_text(file, (Point){at.x + KEY_WIDTH + 6, at.y}, "", series->name);
}

/* The title and the legend. Returns where they end; with no file it only measures. */
static double write_heading(const Chart *chart, FILE *file, double left)
{
    Point at = {left, MARGIN};
    if (chart->title && *chart->title) {
        if (file)
            write_text(file, at, " font-size=\"16\" font-weight=\"bold\"", chart->title);
        at.y += LINE_HEIGHT + 4;
    }
    for (size_t s = 0; s < chart->series_count; s++) {
        if (!chart_has_legend_entry(chart, s))
            continue;
        double width =
            KEY_WIDTH + MARGIN + CHARACTER_WIDTH * (double)utf8_count(chart->series[s].name);
        if (at.x > left && at.x + width > WIDTH)
            at = (Point){left, at.y + LINE_HEIGHT};
        if (file)
            write_key(file, &chart->series[s], s, at);
        at.x += width;
    }
    return at.x > left ? at.y + 12 : at.y - 8;
}

void chart_write_svg(const Chart *chart, FILE *file)
{
    SvgPlot plot = {.chart = chart, .file = file};
    scale_fit_chart(chart, &plot.x, &plot.y);
    Ticks y_ticks = scale_ticks(&plot.y, 9);
    double left = MARGIN + LINE_HEIGHT + CHARACTER_WIDTH * y_ticks.label_width;
    double top = write_heading(chart, NULL, left);
    plot.area = (Rectangle){{left, top}, {WIDTH - MARGIN - 8, top + PLOT_HEIGHT}};
    int height = (int)top + PLOT_HEIGHT + 3 * LINE_HEIGHT - 6;

    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\"\n font-family=\"sans-serif\" font-size=\"13\" fill=\"%s\" "
            "stroke-linecap=\"round\" stroke-linejoin=\"round\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            WIDTH, height, WIDTH, height, ink_style(INK_TEXT).on_white);
    write_heading(chart, file, left);
    write_axes(&plot, &y_ticks);
    for (size_t s = 0; s < chart->series_count; s++) {
        if (chart->series[s].style != CURVE_POINTS)
            write_line(&plot, s);
        if (chart->series[s].style != CURVE_LINE)
            write_points(&plot, s);
    }
    fputs("</svg>\n", file);
}
