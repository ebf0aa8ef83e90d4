/* Taylor's method, with the order and the step chosen after Jorba and Zou, Experimental Mathematics
 * 14 (2005).
 *
 * Their step rests on the last two coefficients, which say nothing when they vanish, as for t^25 at
 * t = 0. So each step is also checked against the rates at its end, which the next step needs.
 * Where there is no series, as for sqrt(t) at t = 0, or it overflows, dop853 takes the step. So it
 * does where the rates lose their digits, since a series takes that noise for a pole. */
#include <float.h>
#include <math.h>

#include "kernel/series.h"
#include "ode/error_scale.h"

enum { LOWEST_ORDER = 4, DEFAULT_ORDER = 20 };

/* Steps within this factor of 1 keep every order in range without a unit of their own. */
#define PLAIN_STEP_RANGE 0x1p20

typedef struct {
    TaylorSeries series;
    double time_unit; /* of the series */
    double *end_slopes;
} Taylor;

size_t taylor_order(double tolerance)
{
    return (size_t)fmin(fmax(ceil(1 - log(tolerance) / 2), LOWEST_ORDER), MAX_STEP_DEGREE);
}

static bool prepare(Stepper *stepper, Graph *graph, const Problem *problem, Error *error)
{
    Arena *arena = &stepper->arena;
    stepper->order = taylor_order(stepper->tolerance);
    Taylor *taylor = stepper->workspace = ARENA_NEW(arena, Taylor, 1);
    if (!taylor)
        return error_no_memory(error);
    const SeriesSpec spec = {problem->time, problem->state, problem->rates, problem->size};
    if (!series_build(&taylor->series, graph, &spec, stepper->order, arena, error))
        return false;
    const Recurrence *recurrence = &taylor->series.recurrence;
    kernel_use_compiler(recurrence->kernel, stepper->compiler);
    taylor->end_slopes = ARENA_NEW(arena, double, problem->size);
    return stepper_build_rates(stepper, problem, recurrence->seeds, recurrence->seed_count, error);
}

static void release(Stepper *stepper)
{
    const Taylor *taylor = stepper->workspace;
    kernel_destroy(taylor->series.recurrence.kernel);
}

static double at_least(double least, double value)
{
    return fabs(value) > least ? fabs(value) : least;
}

/* The logarithm of the step at which the terms of order k reach the tolerance; NaN if one is not
 * finite. */
static double log_reach(const Stepper *stepper, size_t k, const double *scales, double common)
{
    const Taylor *taylor = stepper->workspace;
    const double *terms = series_state(&taylor->series, k);
    double largest = DBL_MIN, probe = 0;
    for (size_t i = 0; i < stepper->size; i++) {
        const double least_scale = scales ? scales[i] : common;
        largest = at_least(largest, terms[i] / at_least(least_scale, stepper->start.state[i]));
        probe += 0 * terms[i];
    }
    return log(stepper->tolerance / largest) / (double)k + probe;
}

static double lesser(double a, double b)
{
    return a < b || isnan(a) ? a : b;
}

/* Horner's rule, for the polynomial and its slope at once. */
static bool advance(Stepper *stepper, double h)
{
    const Taylor *taylor = stepper->workspace;
    const TaylorSeries *series = &taylor->series;
    const double per_unit = 1 / taylor->time_unit;
    h *= per_unit;
    for (size_t i = 0; i < stepper->size; i++) {
        const double *term = series_state(series, series->order) + i;
        double value = *term, slope = 0;
        for (size_t k = series->order - 1; k > 0; k--) {
            term -= series->stride;
            slope = slope * h + value;
            value = value * h + *term;
        }
        stepper->end.change[i] = value * h;
        taylor->end_slopes[i] = (slope * h + value) * per_unit;
    }
    return true;
}

/* Without `scales`, every entry has the common one. NaN if the series overflows. */
static double reach(const Stepper *stepper, const double *scales)
{
    const Taylor *taylor = stepper->workspace;
    const double common = scale_common(stepper);
    const double h = TAYLOR_SAFETY * taylor->time_unit *
                     exp(lesser(log_reach(stepper, stepper->order - 1, scales, common),
                                log_reach(stepper, stepper->order, scales, common)));
    return h > 0 ? h : NAN;
}

static bool any_starts_tiny(const Stepper *stepper)
{
    for (size_t i = 0; i < stepper->size; i++)
        if (fabs(stepper->start.state[i]) < SCALE_TINY)
            return true;
    return false;
}

/* The scales of tiny entries shrink with the step, so the two are settled by turns. */
static double shorten_for_tiny(Stepper *stepper, double h)
{
    for (double tried = INFINITY; h < tried / 2;) {
        tried = h;
        advance(stepper, h);
        const double *scales = scales_with_tiny(stepper, h);
        if (scales)
            h = lesser(reach(stepper, scales), h);
    }
    return h;
}

static double propose(Stepper *stepper)
{
    Taylor *taylor = stepper->workspace;
    const double *rates = stepper->start.results, last = stepper->start.memory[MEMORY_NEXT_STEP];
    if (stepper->start.memory[MEMORY_IS_NOISY] != 0)
        return NAN;
    const bool is_plain = last == 0 || (last < PLAIN_STEP_RANGE && last > 1 / PLAIN_STEP_RANGE);
    taylor->time_unit = is_plain ? 1 : ldexp(1, ilogb(last));
    series_expand(&taylor->series, rates, rates + stepper->size + stepper->pivot_count,
                  taylor->time_unit);
    stepper->counts.evaluations += stepper->order - 1;
    const double h = reach(stepper, NULL);
    return any_starts_tiny(stepper) ? shorten_for_tiny(stepper, h) : h;
}

static bool judge(Stepper *stepper, double h, double *next)
{
    const Taylor *taylor = stepper->workspace;
    const Defect defect = defect_judge(stepper, taylor->end_slopes, stepper->end.results, h);
    const bool accurate = defect != DEFECT_LARGE;
    stepper->end.memory[MEMORY_IS_NOISY] = defect == DEFECT_NOISE;
    *next = accurate ? h : h / 2;
    return accurate;
}

static void expand(Stepper *stepper, double h)
{
    const Taylor *taylor = stepper->workspace;
    double power = 1;
    for (size_t k = 1; k <= stepper->order; k++) {
        power = lesser(power * (h / taylor->time_unit), DBL_MAX);
        for (size_t i = 0; i < stepper->size; i++)
            stepper->coefficients[k * stepper->size + i] =
                series_state(&taylor->series, k)[i] * power;
    }
}

static const Scheme scheme = {.fallback = &method_dop853,
                              .prepare = prepare,
                              .release = release,
                              .advance = advance,
                              .expand = expand,
                              .propose = propose,
                              .judge = judge};

const Method method_taylor = {.name = "taylor",
                              .summary = "adaptive Taylor series",
                              .order = DEFAULT_ORDER,
                              .adaptive = true,
                              .tolerance = DBL_EPSILON,
                              .scheme = &scheme};
