#include "sweep/lane_events.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/hermite.h"
#include "ode/failure.h"

enum { CUBIC_TERMS = 4, MAX_SECANT_STEPS = 10 };

static bool build_functions(LaneEvents *events, Error *error)
{
    const Flow *flow = events->flow;
    const Expr until[] = {flow->until, flow->margin};
#define SPEC(results, count)                                                                       \
    (&(KernelSpec){flow->system->graph, flow->arguments, flow->argument_count, results, count})
    return (events->rates = kernel_build(SPEC(flow->rates, flow->size + 1), error)) &&
           (events->columns = kernel_build(SPEC(flow->columns, flow->column_count), error)) &&
           (!flow->until ||
            ((events->until = kernel_build(SPEC(until, 2), error)) &&
             (events->margin = event_functions_create(SPEC(&flow->margin, 1), error)))) &&
           (!flow->section ||
            (events->section = event_functions_create(SPEC(&flow->section, 1), error)));
#undef SPEC
}

bool lane_events_build(LaneEvents *events, const SweepSpec *spec, const Flow *flow, Arena *arena,
                       Error *error)
{
    *events = (LaneEvents){.spec = spec, .flow = flow};
    events->before = ARENA_NEW(arena, double, flow->argument_count);
    events->after = ARENA_NEW(arena, double, flow->argument_count);
    events->point = ARENA_NEW(arena, double, flow->argument_count);
    events->first_rates = ARENA_NEW(arena, double, flow->size + 1);
    events->last_rates = ARENA_NEW(arena, double, flow->size + 1);
    events->coefficients = ARENA_NEW(arena, double, flow->size *CUBIC_TERMS);
    events->row = ARENA_NEW(arena, double, flow->column_count);
    tally_start(&events->tally, spec->statistics, spec->statistic_count);
    return arena->failed ? error_no_memory(error) : build_functions(events, error);
}

void lane_events_free(LaneEvents *events)
{
    kernel_destroy(events->rates);
    kernel_destroy(events->columns);
    kernel_destroy(events->until);
    event_functions_destroy(events->margin);
    event_functions_destroy(events->section);
}

static bool evaluate_rates(const LaneEvents *events, const double *point, double *rates,
                           Error *error)
{
    const Description *description = &events->spec->setup->model->description;
    const size_t size = events->flow->size;
    kernel_run(events->rates, point, rates);
    size_t i = 0;
    while (i < size && isfinite(point[1 + i]) && isfinite(rates[i]))
        i++;
    if (i == size && rates[size] > 0)
        return true;
    bool is_singular = i == size || rates[size] <= 0;
    const char *name =
        i < description->variable_count ? description->variables[i].label.name : "work";
    step_failure_describe(&(StepFailure){is_singular ? STEP_SINGULAR : STEP_NOT_FINITE, i},
                          is_singular ? NULL : name, error);
    return error_at_time(error, events->before[0]);
}

/* The methods' own dense output: a line for Euler's, and otherwise Hermite's cubic. */
static bool expand(LaneEvents *events, Error *error)
{
    const double *before = events->before, *after = events->after;
    const size_t size = events->flow->size;
    const double length = after[0] - before[0];
    if (!evaluate_rates(events, before, events->first_rates, error) ||
        !evaluate_rates(events, after, events->last_rates, error))
        return false;
    for (size_t i = 0; i < size; i++) {
        events->coefficients[i] = before[1 + i];
        hermite_coefficients(after[1 + i] - before[1 + i], length * events->first_rates[i],
                             length * events->last_rates[i], events->coefficients + i, size);
    }
    size_t degree = events->flow->tableau == method_euler.tableau ? 1 : CUBIC_TERMS - 1;
    events->step = (EventStep){
        events->coefficients, degree, size, before + 1 + size, before[0], after[0], after + 1};
    return true;
}

static const double *point_at(const LaneEvents *events, double time)
{
    const EventStep *step = &events->step;
    if (time >= step->end)
        return events->after;
    memcpy(events->point, events->before, events->flow->argument_count * sizeof(double));
    events->point[0] = time;
    event_step_interpolate(step, time, events->point + 1);
    return events->point;
}

static bool read_row(void *context, double time, double *row, Error *error)
{
    const LaneEvents *events = context;
    kernel_run(events->columns, point_at(events, time), row);
    for (size_t i = 0; i < events->flow->column_count; i++) {
        if (!isfinite(row[i])) {
            error_format(error, ERROR_FAILED, "%s is not finite",
                         column_label(events->spec->setup->model, i).name);
            return error_at_time(error, time);
        }
    }
    return true;
}

static bool add_row(LaneEvents *events, double time, SweepResult *result, Error *error)
{
    return read_row(events, time, events->row, error) &&
           result_add_row(result, events->spec, events->row, &events->tally, error);
}

/* The time of the next event, or infinity. */
static double search_step(const LaneEvents *events, EventSearch *search, EventFunctions *functions)
{
    event_search_start(search, search->position);
    while (events->step.end > events->step.start && !event_search_done(search))
        event_search_stretch(search, functions, &events->step);
    return search->found ? event_step_time(&events->step, search->position) : INFINITY;
}

typedef struct {
    double time;
    bool holds;
    double margin;
} Reading;

static Reading read_until(const LaneEvents *events, double time)
{
    double results[2];
    kernel_run(events->until, point_at(events, time), results);
    return (Reading){time, results[0] != 0, results[1]};
}

/* Most runs end on a margin that is nearly straight over the step. The secant method settles that
 * several times faster than a full search, which counts in a map of short runs. */
static bool find_plain_crossing(const LaneEvents *events, double *time)
{
    const double start = events->step.start, end = events->step.end;
    const Reading first = read_until(events, start);
    Reading last = read_until(events, end), next = read_until(events, (start + end) / 2);
    const double rise = last.margin - first.margin;
    if (first.holds || !last.holds || !(fabs(next.margin - first.margin - rise / 2) < rise / 16))
        return false;
    const double resolution = 2 * DBL_EPSILON * end;
    for (int i = 0; i < MAX_SECANT_STEPS && fabs(next.time - last.time) > resolution; i++) {
        *time = next.time - next.margin * (next.time - last.time) / (next.margin - last.margin);
        if (!(*time > start && *time <= end))
            return false;
        last = next;
        next = read_until(events, *time);
    }
    *time = next.holds ? next.time : fmin(next.time + resolution, end);
    return fabs(next.time - last.time) <= resolution && read_until(events, *time).holds;
}

/* The margin is quick to search, but misses a condition that comes true with a margin of exactly
 * zero, such as floor(t) >= 2. Bisection finds those. */
static double find_until(const LaneEvents *events)
{
    double low = events->step.start, high;
    if (find_plain_crossing(events, &high))
        return high;
    high = search_step(events, &(EventSearch){.rising = true, .eager = true}, events->margin);
    if (isfinite(high) || !read_until(events, events->step.end).holds)
        return high;
    high = events->step.end;
    for (int i = 0; i < DBL_MANT_DIG; i++) {
        double middle = low + (high - low) / 2;
        *(read_until(events, middle).holds ? &high : &low) = middle;
    }
    return high;
}

/* It looks by turns for a fall and for a rise, so each crossing counts once. */
static bool add_crossings(LaneEvents *events, double end, SweepResult *result, Error *error)
{
    EventSearch search = {.rising = events->rising, .eager = true};
    for (double time; (time = search_step(events, &search, events->section)) <= end;) {
        if (search.rising && !search.jumped && time >= events->spec->from &&
            !add_row(events, time, result, error))
            return false;
        events->rising = search.rising = !search.rising;
    }
    return true;
}

static bool add_statistics(LaneEvents *events, double end, Error *error)
{
    const SweepSpec *spec = events->spec;
    Piece piece = {fmax(events->step.start, spec->from), end, read_row, events, events->row};
    if (events->step.start <= spec->from)
        tally_start(&events->tally, spec->statistics, spec->statistic_count);
    return tally_add(&events->tally, &piece, spec->spacing, error);
}

LaneStatus lane_events_search(LaneEvents *events, SweepResult *result, Error *error)
{
    const SweepSpec *spec = events->spec;
    if (!expand(events, error))
        return LANE_FAILED;
    const double stop = fmin(events->until ? find_until(events) : INFINITY, spec->duration);
    const double end = fmin(stop, events->step.end);
    if ((events->section && !add_crossings(events, end, result, error)) ||
        (spec->statistic_count && !add_statistics(events, end, error)))
        return LANE_FAILED;
    if (stop > end)
        return LANE_RUNNING;
    return events->section || add_row(events, stop, result, error) ? LANE_FINISHED : LANE_FAILED;
}
