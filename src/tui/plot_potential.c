/* The potential of one coordinate, with the level of the energy and the present position. */

#include "base/array.h"
#include "base/quantile.h"
#include "tui/plot_draft.h"

enum { CURVE_SAMPLES = 400 };

typedef struct {
    double low, high;
} Span;

static bool repeats_each_turn(Potential *potential)
{
    const double probes[] = {0.3, 1.1, -2.4}, rounding = 1e-9;
    double size = 0, change = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(probes); i++) {
        const double here = potential_at(potential, probes[i]);
        const double turned = potential_at(potential, probes[i] + 2 * NUMBER_PI);
        if (isnan(here) != isnan(turned))
            return false;
        size = fmax(size, fabs(here));
        change = fmax(change, fabs(turned - here));
    }
    return change <= rounding * size;
}

/* Where the potential first passes the energy, or the position itself if it never does. The steps
 * grow, since nothing gives a scale. */
static double turning_point(Potential *potential, double position, double energy, int direction)
{
    const double growth = 1.1, range = 1e9, size = position != 0 ? fabs(position) : 1;
    double step = size / range;
    while (step < size * range) {
        if (!(potential_at(potential, position + direction * step) <= energy))
            return position + direction * step;
        step *= growth;
    }
    return position;
}

static Span allowed_span(Potential *potential, double position, double energy)
{
    return (Span){turning_point(potential, position, energy, -1),
                  turning_point(potential, position, energy, 1)};
}

/* It takes in where three times the energy would lead, unless that is far, so that the next well
 * shows. That is looked for only when the motion has left the reach. */
static void widen_reach(Reach *reach, Potential *potential, double position, double energy)
{
    enum { PROBES = 16 };
    const double slack = 0.1, more = 3, farthest = 4;
    const Span own = allowed_span(potential, position, energy);
    if (own.low >= reach->low && own.high <= reach->high)
        return;
    const double width = own.high - own.low;
    double bottom = energy;
    for (int i = 1; i < PROBES; i++)
        bottom = fmin(bottom, potential_at(potential, own.low + width * i / PROBES));
    const Span wider = allowed_span(potential, position, bottom + more * (energy - bottom));
    const bool is_near = wider.high - wider.low < farthest * width;
    reach->low = fmin(reach->low, fmin(own.low - slack * width, is_near ? wider.low : INFINITY));
    reach->high =
        fmax(reach->high, fmax(own.high + slack * width, is_near ? wider.high : -INFINITY));
}

/* At rest in a well, there is only the position to go by. */
static Span span_about(Reach reach)
{
    const double margin = 0.15, rounding = 1e-6;
    const double width = reach.high - reach.low, size = fabs(reach.low + width / 2);
    const double fallback = size > 0 ? size : 1;
    const double beyond = width > rounding * fallback ? margin * width : fallback;
    return (Span){reach.low - beyond, reach.high + beyond};
}

/* A potential may rise without bound, so the chart ends well above its median and the energy. */
static Span heights_to_show(const Point *points, double energy)
{
    const double above_median = 2.2, above_energy = 1.6, margin = 0.06;
    double heights[CURVE_SAMPLES + 1] = {energy};
    size_t count = 1;
    for (size_t i = 0; i < CURVE_SAMPLES; i++) {
        if (isfinite(points[i].y))
            heights[count++] = points[i].y;
    }
    const double low = quantile(heights, count, 0), median = quantile(heights, count, 0.5);
    const double span = fmin(quantile(heights, count, 1) - low,
                             fmax(above_median * (median - low), above_energy * (energy - low)));
    return (Span){low - margin * span, low + (1 + margin) * span};
}

void draft_potential(PlotDraft *draft)
{
    Plotter *plotter = draft->plotter;
    Potential *potential = plotter_potential(plotter);
    if (!potential) {
        text_format(&draft->excuse, "no potential can be drawn: %s", plotter->no_potential.message);
        return;
    }
    const Columns columns = columns_of(plotter->model);
    const size_t column = columns.state + potential_coordinate(potential);
    const Quantity x = quantity_of_column(plotter->model, column);
    const double energy = potential_hold(potential, draft->row);
    const bool wraps = x.is_angle && repeats_each_turn(potential);
    const double position = wraps ? within_turn(draft->row[column]) : draft->row[column];
    Reach *reach = &plotter->reach;
    if (!wraps)
        widen_reach(reach, potential, position, energy);
    reach->energy = fmax(reach->energy, energy);
    const Span span = wraps ? (Span){-NUMBER_PI, NUMBER_PI} : span_about(*reach);

    for (size_t i = 0; i < CURVE_SAMPLES; i++) {
        const double at = span.low + (span.high - span.low) * (double)i / (CURVE_SAMPLES - 1);
        draft->unused[i] = (Point){x.scale * at, potential_at(potential, at)};
    }
    const Span heights = heights_to_show(draft->unused, reach->energy);
    draft_end_series(draft, NULL, CURVE_SAMPLES, CURVE_LINE);
    draft->unused[0] = (Point){x.scale * position, fmin(potential_at(potential, position), energy)};
    draft_end_series(draft, NULL, 1, CURVE_POINTS);
    /* The level runs only where the motion can go. */
    for (size_t i = 0; i < CURVE_SAMPLES; i++) {
        const Point below = draft->points[0][i];
        draft->unused[i] = below.y <= energy ? (Point){below.x, energy} : POINT_NONE;
    }
    draft_end_series(draft, NULL, CURVE_SAMPLES, CURVE_LINE);

    draft->chart.sweep = 0;
    draft->chart.x = (Axis){
        .name = x.name, .unit = x.unit, .low = x.scale * span.low, .high = x.scale * span.high};
    draft->chart.y = (Axis){.unit = column_label(plotter->model, columns.energy).unit,
                            .low = heights.low,
                            .high = heights.high};
    text_format(&draft->title, "%spotential and energy",
                potential_is_effective(potential) ? "effective " : "");
}
