#include "draw/wire.h"

#include "draw/dashes.h"

enum {
    SECTIONS = 64,
    MAX_DEPTH = 36,   /* of splits: enough to reach the upright end of a square root */
    MAX_SPLITS = 512, /* in a section, which bounds the cost of a curve that is never smooth */
};

static const double TOLERANCE = 0.1; /* dots */
/* Off the middle, so that neither a symmetry nor a period hides a bend. */
static const double SPLIT = 0.4618;

typedef struct {
    double share; /* of the range */
    Point at;
} Sample;

typedef struct {
    const Painter *painter;
    const Figure *figure;
    Polyline line;
    Point latest;
    double travelled; /* dots */
    int splits_left;
} Plot;

static Sample sample_at(const Plot *plot, double share)
{
    return (Sample){share, painter_project(plot->painter, figure_path_at(plot->figure, share))};
}

static void go_to(Plot *plot, Point at)
{
    const double style = plot->figure->pose.style, step = point_distance(plot->latest, at);
    const Stretch stretch = {plot->latest, at, plot->travelled, plot->travelled + step};
    if (style == WIRE_DOTTED)
        dashes_dot(plot->line.canvas, stretch, plot->line.ink);
    else
        polyline_to(&plot->line, at);
    if (style == WIRE_WALL)
        dashes_hatch(plot->line.canvas, stretch, plot->line.ink);
    plot->travelled += isfinite(step) ? step : 0;
    plot->latest = at;
}

static bool is_out_of_view(const Plot *plot, Point from, Point to, double bulge)
{
    return !rectangle_clip(rectangle_grown(canvas_area(plot->line.canvas), 4 * bulge), &from, &to);
}

/* The pen is at `from` already. */
static void plot_between(Plot *plot, Sample from, Sample to, int depth)
{
    if (depth == MAX_DEPTH || plot->splits_left == 0) {
        if (!(point_distance(from.at, to.at) < 2))
            go_to(plot, POINT_NONE);
        go_to(plot, to.at);
        return;
    }
    plot->splits_left--;
    const Sample middle = sample_at(plot, from.share + SPLIT * (to.share - from.share));
    const double bulge =
        point_distance(middle.at, point_along(from.at, point_minus(to.at, from.at), SPLIT));
    if (bulge <= TOLERANCE) {
        go_to(plot, to.at);
    } else if (isfinite(bulge) ? is_out_of_view(plot, from.at, to.at, bulge)
                               : !point_is_finite(from.at) && !point_is_finite(middle.at) &&
                                     !point_is_finite(to.at)) {
        go_to(plot, POINT_NONE);
        go_to(plot, to.at);
    } else {
        plot_between(plot, from, middle, depth + 1);
        plot_between(plot, middle, to, depth + 1);
    }
}

void paint_wire(const Painter *painter, const Figure *figure)
{
    Plot plot = {.painter = painter,
                 .figure = figure,
                 .line = polyline_start(painter->canvas, figure_ink(figure, INK_FRAME)),
                 .latest = POINT_NONE};
    Sample from = sample_at(&plot, 0);
    go_to(&plot, from.at);
    for (int i = 1; i <= SECTIONS; i++) {
        const Sample to = sample_at(&plot, (double)i / SECTIONS);
        plot.splits_left = MAX_SPLITS;
        plot_between(&plot, from, to, 0);
        from = to;
    }
    polyline_end(&plot.line);
}
