#include "sweep/lane_events.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "event/search.h"

enum { CUBIC_TERMS = 4, MAX_SECANT_STEPS = 10 };

struct Closeup {
    Arena arena;
    const SweepSpec *spec;
    const Flow *flow;
    Kernel *rates, *columns, *until;
    EventFunctions *margin, *section;
    LaneStep lane;
    EventStep step;
    double *first_rates, *last_rates, *coefficients, *point, *row;
};

static bool build_functions(Closeup *closeup, Error *error)
{
    const Flow *flow = closeup->flow;
    const Expr until[] = {flow->until, flow->margin};
#define SPEC(results, count)                                                                       \
    (&(KernelSpec){flow->system->graph, flow->arguments, flow->argument_count, results, count})
    return (closeup->rates = kernel_build(SPEC(flow->rates, flow->size + 1), error)) &&
           (closeup->columns = kernel_build(SPEC(flow->columns, flow->column_count), error)) &&
           (!flow->until ||
            ((closeup->until = kernel_build(SPEC(until, 2), error)) &&
             (closeup->margin = event_functions_create(SPEC(&flow->margin, 1), error)))) &&
           (!flow->section ||
            (closeup->section = event_functions_create(SPEC(&flow->section, 1), error)));
#undef SPEC
}

Closeup *closeup_create(const SweepSpec *spec, const Flow *flow, Error *error)
{
    Closeup *closeup = malloc(sizeof *closeup);
    if (!closeup) {
        (void)error_no_memory(error);
        return NULL;
    }
    *closeup = (Closeup){.spec = spec, .flow = flow};
    Arena *arena = &closeup->arena;
    closeup->lane.before = ARENA_NEW(arena, double, flow->argument_count);
    closeup->lane.after = ARENA_NEW(arena, double, flow->argument_count);
    closeup->point = ARENA_NEW(arena, double, flow->argument_count);
    closeup->first_rates = ARENA_NEW(arena, double, flow->size + 1);
    closeup->last_rates = ARENA_NEW(arena, double, flow->size + 1);
    closeup->coefficients = ARENA_NEW(arena, double, flow->size *CUBIC_TERMS);
    closeup->row = ARENA_NEW(arena, double, flow->column_count);
    tally_start(&closeup->lane.tally, spec->statistics, spec->statistic_count);
    if (arena->failed ? error_no_memory(error) : build_functions(closeup, error))
        return closeup;
    closeup_destroy(closeup);
    return NULL;
}

void closeup_destroy(Closeup *closeup)
{
    if (!closeup)
        return;
    kernel_destroy(closeup->rates);
    kernel_destroy(closeup->columns);
    kernel_destroy(closeup->until);
    event_functions_destroy(closeup->margin);
    event_functions_destroy(closeup->section);
    arena_free(&closeup->arena);
    free(closeup);
}

LaneStep *closeup_step(Closeup *closeup)
{
    return &closeup->lane;
}

static bool evaluate_rates(const Closeup *closeup, const double *point, double *rates, Error *error)
{
    const Description *description = &closeup->spec->setup->model->description;
    const size_t size = closeup->flow->size;
    kernel_run(closeup->rates, point, rates);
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
    return error_at_time(error, closeup->lane.before[0]);
}

/* The methods' own dense output: a line for Euler's, and otherwise Hermite's cubic. */
static bool expand(Closeup *closeup, Error *error)
{
    const double *before = closeup->lane.before, *after = closeup->lane.after;
    const size_t size = closeup->flow->size;
    const double length = after[0] - before[0];
    if (!evaluate_rates(closeup, before, closeup->first_rates, error) ||
        !evaluate_rates(closeup, after, closeup->last_rates, error))
        return false;
    for (size_t i = 0; i < size; i++) {
        double first = length * closeup->first_rates[i], last = length * closeup->last_rates[i];
        double change = after[1 + i] - before[1 + i], *coefficient = closeup->coefficients + i;
        coefficient[0] = before[1 + i];
        coefficient[size] = first;
        coefficient[2 * size] = 3 * change - 2 * first - last;
        coefficient[3 * size] = first + last - 2 * change;
    }
    size_t degree = closeup->flow->tableau->method == &method_euler ? 1 : CUBIC_TERMS - 1;
    closeup->step = (EventStep){
        {closeup->coefficients, degree, size}, size, before + 1 + size, before[0], after[0]};
    return true;
}

static const double *point_at(const Closeup *closeup, double time)
{
    const EventStep *step = &closeup->step;
    if (time >= step->end)
        return closeup->lane.after;
    memcpy(closeup->point, closeup->lane.before, closeup->flow->argument_count * sizeof(double));
    closeup->point[0] = time;
    event_step_state(step, (time - step->start) / (step->end - step->start), closeup->point + 1);
    return closeup->point;
}

static bool read_row(void *context, double time, double *row, Error *error)
{
    const Closeup *closeup = context;
    kernel_run(closeup->columns, point_at(closeup, time), row);
    for (size_t i = 0; i < closeup->flow->column_count; i++) {
        if (!isfinite(row[i])) {
            error_format(error, ERROR_FAILED, "%s is not finite",
                         column_label(closeup->spec->setup->model, i).name);
            return error_at_time(error, time);
        }
    }
    return true;
}

static bool add_row(Closeup *closeup, double time, SweepResult *result, Error *error)
{
    return read_row(closeup, time, closeup->row, error) &&
           result_add_row(result, closeup->spec, closeup->row, &closeup->lane.tally, error);
}

/* The time of the next event, or infinity. */
static double search_step(const Closeup *closeup, EventSearch *search, EventFunctions *functions)
{
    event_search_start(search, search->position);
    while (closeup->step.end > closeup->step.start && !event_search_done(search))
        event_search_stretch(search, functions, &closeup->step);
    return search->found ? event_step_time(&closeup->step, search->position) : INFINITY;
}

typedef struct {
    double time;
    bool holds;
    double margin;
} Reading;

static Reading read_until(const Closeup *closeup, double time)
{
    double results[2];
    kernel_run(closeup->until, point_at(closeup, time), results);
    return (Reading){time, results[0] != 0, results[1]};
}

/* Most runs end on a margin that is nearly straight over the step. The secant method settles that
 * several times faster than a full search, which counts in a map of short runs. */
static bool find_plain_crossing(const Closeup *closeup, double *time)
{
    const double start = closeup->step.start, end = closeup->step.end;
    const Reading first = read_until(closeup, start);
    Reading last = read_until(closeup, end), next = read_until(closeup, (start + end) / 2);
    const double rise = last.margin - first.margin;
    if (first.holds || !last.holds || !(fabs(next.margin - first.margin - rise / 2) < rise / 16))
        return false;
    const double resolution = 2 * DBL_EPSILON * end;
    for (int i = 0; i < MAX_SECANT_STEPS && fabs(next.time - last.time) > resolution; i++) {
        *time = next.time - next.margin * (next.time - last.time) / (next.margin - last.margin);
        if (!(*time > start && *time <= end))
            return false;
        last = next;
        next = read_until(closeup, *time);
    }
    *time = next.holds ? next.time : fmin(next.time + resolution, end);
    return fabs(next.time - last.time) <= resolution && read_until(closeup, *time).holds;
}

/* The margin is quick to search, but misses a condition that comes true with a margin of exactly
 * zero, such as floor(t) >= 2. Bisection finds those. */
static double find_until(const Closeup *closeup)
{
    double low = closeup->step.start, high;
    if (find_plain_crossing(closeup, &high))
        return high;
    high = search_step(closeup, &(EventSearch){.rising = true, .eager = true}, closeup->margin);
    if (isfinite(high) || !read_until(closeup, closeup->step.end).holds)
        return high;
    high = closeup->step.end;
    for (int i = 0; i < DBL_MANT_DIG; i++) {
        double middle = low + (high - low) / 2;
        *(read_until(closeup, middle).holds ? &high : &low) = middle;
    }
    return high;
}

/* It looks by turns for a fall and for a rise, so each crossing counts once. */
static bool add_crossings(Closeup *closeup, double end, SweepResult *result, Error *error)
{
    EventSearch search = {.rising = closeup->lane.rising, .eager = true};
    for (double time; (time = search_step(closeup, &search, closeup->section)) <= end;) {
        if (search.rising && !search.jumped && time >= closeup->spec->from &&
            !add_row(closeup, time, result, error))
            return false;
        closeup->lane.rising = search.rising = !search.rising;
    }
    return true;
}

static bool add_statistics(Closeup *closeup, double end, Error *error)
{
    const SweepSpec *spec = closeup->spec;
    Piece piece = {fmax(closeup->step.start, spec->from), end, read_row, closeup, closeup->row};
    if (closeup->step.start <= spec->from)
        tally_start(&closeup->lane.tally, spec->statistics, spec->statistic_count);
    return tally_add(&closeup->lane.tally, &piece, spec->spacing, error);
}

CloseupVerdict closeup_look(Closeup *closeup, SweepResult *result, Error *error)
{
    const SweepSpec *spec = closeup->spec;
    if (!expand(closeup, error))
        return CLOSEUP_FAILED;
    const double stop = fmin(closeup->until ? find_until(closeup) : INFINITY, spec->duration);
    const double end = fmin(stop, closeup->step.end);
    if ((closeup->section && !add_crossings(closeup, end, result, error)) ||
        (spec->statistic_count && !add_statistics(closeup, end, error)))
        return CLOSEUP_FAILED;
    if (stop > end)
        return CLOSEUP_GO_ON;
    return closeup->section || add_row(closeup, stop, result, error) ? CLOSEUP_FINISHED
                                                                     : CLOSEUP_FAILED;
}
