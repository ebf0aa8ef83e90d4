#include "draw/scale.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

/* A span below this share of its values is rounding, and would leave no distinct ticks. */
static const double FINEST_SPAN = 4e-15;
static const double SMALLEST_SPAN = 1e-300;

double axis_measure(const Axis *axis, double value)
{
    return axis->logarithmic ? log10(value) : value;
}

AxisTitle axis_title(const Axis *axis)
{
    AxisTitle title;
    const char *name = axis->name ? axis->name : "";
    if (axis->unit && *axis->unit)
        snprintf(title.text, sizeof title.text, "%.100s%s[%.50s]", name, *name ? " " : "",
                 axis->unit);
    else
        snprintf(title.text, sizeof title.text, "%s", name);
    return title;
}

bool chart_has_legend_entry(const Chart *chart, size_t index)
{
    const char *name = chart->series[index].name;
    bool repeats_axis = chart->series_count == 1 && chart->y.name && *chart->y.name;
    return name && *name && !repeats_axis;
}

static double half_span(double low, double high)
{
    return high / 2 - low / 2;
}

Scale scale_between(double low, double high, bool logarithmic, double margin)
{
    if (!(low <= high) || !isfinite(low) || !isfinite(high))
        return (Scale){0, 1, logarithmic};
    double size = fmax(fabs(low), fabs(high));
    double extra = 2 * margin * half_span(low, high);
    if (logarithmic && high - low < 1e-9)
        extra = 1;
    else if (half_span(low, high) < fmax(FINEST_SPAN * size, SMALLEST_SPAN))
        extra = size > 1e3 * SMALLEST_SPAN ? size / 10 : 1;
    double largest = logarithmic ? DBL_MAX_10_EXP + 1 : DBL_MAX;
    return (Scale){fmax(low - extra, -largest), fmin(high + extra, largest), logarithmic};
}

/* A line that sets out from the left edge, as one against time does, needs no margin there. */
static bool starts_at(const Chart *chart, double x)
{
    return chart->series_count > 0 && chart->series[0].style == CURVE_LINE &&
           chart->series[0].count > 0 && chart->series[0].points[0].x == x;
}

/* A live range stays while the data fit it and fill a fair part of it. */
static Scale fit_axis(const Chart *chart, int which, double low, double high)
{
    const Axis *axis = which ? &chart->y : &chart->x;
    double fixed_low = axis_measure(axis, axis->low), fixed_high = axis_measure(axis, axis->high);
    if (fixed_low < fixed_high && isfinite(fixed_low) && isfinite(fixed_high))
        return scale_between(fixed_low, fixed_high, axis->logarithmic, 0);
    ChartMemory *memory = chart->memory;
    if (!memory)
        return scale_between(low, high, axis->logarithmic,
                             which == 0 && starts_at(chart, low) ? 0 : 0.02);
    Scale fresh = scale_between(low, high, axis->logarithmic, 0.15);
    Scale old = {memory->low[which], memory->high[which], axis->logarithmic};
    if (old.low < old.high && low >= old.low && high <= old.high &&
        half_span(fresh.low, fresh.high) > 0.4 * half_span(old.low, old.high))
        return old;
    memory->low[which] = fresh.low;
    memory->high[which] = fresh.high;
    return fresh;
}

/* The measures of the points whose x is from `first` to `last`. */
static Rectangle data_bounds(const Chart *chart, double first, double last)
{
    Rectangle bounds = RECTANGLE_EMPTY;
    for (size_t s = 0; s < chart->series_count; s++) {
        for (size_t i = 0; i < chart->series[s].count; i++) {
            Point point = chart->series[s].points[i];
            if (point.x >= first && point.x <= last)
                rectangle_include(&bounds, (Point){axis_measure(&chart->x, point.x),
                                                   axis_measure(&chart->y, point.y)});
        }
    }
    return bounds;
}

double chart_latest_x(const Chart *chart)
{
    double latest = -INFINITY;
    for (size_t s = 0; s < chart->series_count; s++) {
        const Series *series = &chart->series[s];
        size_t end = series->count;
        while (end > 0 && !isfinite(series->points[end - 1].x))
            end--;
        if (end > 0)
            latest = fmax(latest, series->points[end - 1].x);
    }
    return isfinite(latest) ? latest : 0;
}

void scale_fit_chart(const Chart *chart, Scale *x, Scale *y)
{
    Rectangle bounds;
    if (chart->sweep > 0) {
        double latest = chart_latest_x(chart), start = floor(latest / chart->sweep) * chart->sweep;
        bounds = data_bounds(chart, latest - chart->sweep, latest);
        *x = scale_between(start, start + chart->sweep, false, 0);
    } else {
        bool fixed = chart->x.low < chart->x.high;
        bounds = fixed ? data_bounds(chart, chart->x.low, chart->x.high)
                       : data_bounds(chart, -INFINITY, INFINITY);
        *x = fit_axis(chart, 0, bounds.low.x, bounds.high.x);
    }
    *y = fit_axis(chart, 1, bounds.low.y, bounds.high.y);
}

static void widen(Scale *scale, double half)
{
    const double middle = scale->low / 2 + scale->high / 2;
    if (half > half_span(scale->low, scale->high))
        *scale = scale_between(fmax(middle - half, -DBL_MAX), fmin(middle + half, DBL_MAX),
                               scale->logarithmic, 0);
}

void scale_equalise(Scale *x, Scale *y, Point size)
{
    if (!(size.x > 0 && size.y > 0))
        return;
    const double across = half_span(x->low, x->high), up = half_span(y->low, y->high);
    widen(x, up * (size.x / size.y));
    widen(y, across * (size.y / size.x));
}

double scale_fraction(const Scale *scale, double value)
{
    double measure = scale->logarithmic ? log10(value) : value;
    if (!isfinite(measure))
        return NAN;
    return clamp_between(half_span(scale->low, measure) / half_span(scale->low, scale->high), -1e12,
                         1e12);
}

static NumberText tick_label(double value, int digits)
{
    return number_trim_exponent(number_rounded(value == 0 ? 0 : value, digits));
}

static void add_tick(Ticks *ticks, const Scale *scale, double value, NumberText label)
{
    const double tolerance = 1e-9;
    double fraction = scale_fraction(scale, value);
    if (ticks->count == SCALE_MAX_TICKS || !(fraction >= -tolerance && fraction <= 1 + tolerance))
        return;
    ticks->at[ticks->count++] = (Tick){clamp_between(fraction, 0, 1), label};
    int width = (int)strlen(label.text);
    ticks->label_width = width > ticks->label_width ? width : ticks->label_width;
}

static double multiples_between(double low, double high, double step)
{
    return floor(high / step + 1e-9) - ceil(low / step - 1e-9) + 1;
}

/* 1, 2 or 5 times a power of ten, and no less than `least`. */
static double round_step(double low, double high, int wanted, double least)
{
    static const double factors[] = {1, 2, 5};
    double exponent = floor(log10(half_span(low, high) / SCALE_MAX_TICKS)), step = 0;
    for (int i = 0; i < 12; i++) {
        int decade = i / 3;
        double next = fmax(factors[i % 3] * pow(10, exponent + decade), least);
        if (step > 0 && (multiples_between(low, high, step) <= wanted ||
                         multiples_between(low, high, next) < 2))
            break;
        step = next;
    }
    return step;
}

static Ticks even_ticks(const Scale *scale, double low, double high, int wanted)
{
    Ticks ticks = {0};
    double step = round_step(low, high, wanted, 0), first = ceil(low / step - 1e-9);
    double digits = floor(log10(fmax(fabs(low), fabs(high)))) - floor(log10(step) + 1e-9) + 1;
    for (int i = 0; i < SCALE_MAX_TICKS && (first + i - 1) * step <= high; i++) {
        double value = (first + i) * step;
        add_tick(&ticks, scale, value, tick_label(value, (int)clamp_between(digits, 6, 17)));
    }
    return ticks;
}

static Ticks decade_ticks(const Scale *scale, int wanted)
{
    Ticks ticks = {0};
    double step = round_step(scale->low, scale->high, wanted, 1);
    double first = floor(scale->low / step);
    bool subdivided = 3 * (scale->high - scale->low) < wanted ||
                      multiples_between(scale->low, scale->high, 1) < 2;
    for (int i = 0; i <= SCALE_MAX_TICKS; i++) {
        double exponent = (first + i) * step, power = pow(10, exponent);
        NumberText label = tick_label(power, 6);
        if (!subdivided && (scale->low < -4 || scale->high > 6) && exponent != 0)
            snprintf(label.text, sizeof label.text, "1e%d", (int)exponent);
        add_tick(&ticks, scale, power, label);
        for (int factor = 2; subdivided && factor <= 5; factor += 3)
            add_tick(&ticks, scale, factor * power, tick_label(factor * power, 6));
    }
    return ticks;
}

Ticks scale_ticks(const Scale *scale, int wanted)
{
    wanted = (int)clamp_between(wanted, 2, SCALE_MAX_TICKS - 2);
    if (!scale->logarithmic)
        return even_ticks(scale, scale->low, scale->high, wanted);
    if (scale->high - scale->low >= 1 || fabs(scale->low) > 290)
        return decade_ticks(scale, wanted);
    return even_ticks(scale, pow(10, scale->low), pow(10, scale->high), wanted);
}

Ticks scale_ticks_across(const Scale *scale, int width)
{
    const int gap = 3, usual_label = 6;
    Ticks ticks = scale_ticks(scale, width / (usual_label + gap) + 1);
    if (ticks.label_width > usual_label)
        ticks = scale_ticks(scale, width / (ticks.label_width + gap));
    return ticks;
}
