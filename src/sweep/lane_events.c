#include "sweep/lane_events.h"

#include <math.h>
#include <string.h>

#include "base/hermite.h"
#include "ode/failure.h"
#include "sim/monitor.h"

enum { CUBIC_TERMS = 4 };

static bool build_functions(LaneEvents *events, Error *error)
{
    const Flow *flow = events->flow;
#define SPEC(results, count)                                                                       \
    (&(KernelSpec){flow->system->graph, flow->arguments, flow->argument_count, results, count})
    return (events->rates = kernel_build(SPEC(flow->rates, flow->size + 1), error)) &&
           (events->columns = kernel_build(SPEC(flow->columns, flow->column_count), error)) &&
           (!flow->until ||
            ((events->until = kernel_build(SPEC(&flow->until, 1), error)) &&
             (events->margin = event_functions_create_unitless(SPEC(&flow->margin, 1), error)))) &&
           (!flow->section ||
            (events->section = event_functions_create_unitless(SPEC(&flow->section, 1), error)));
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
    events->coefficients =
        ARENA_NEW(arena, double, (flow->size * (flow->order ? flow->order + 1 : CUBIC_TERMS)));
    events->row = ARENA_NEW(arena, double, flow->column_count);
    events->later_row = ARENA_NEW(arena, double, flow->column_count);
    tally_start(&events->tally, spec->statistics, spec->statistic_count);
    if (arena->failed)
        return error_no_memory(error);
    if (flow->system->constraint_count &&
        !(events->equalities = system_equality_solver(flow->system, error)))
        return false;
    return build_functions(events, error);
}

void lane_events_free(LaneEvents *events)
{
    kernel_destroy(events->rates);
    kernel_destroy(events->columns);
    kernel_destroy(events->until);
    event_functions_destroy(events->margin);
    event_functions_destroy(events->section);
    equality_solver_destroy(events->equalities);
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

static void set_step(LaneEvents *events, size_t degree)
{
    const double *before = events->before, *after = events->after;
    const size_t size = events->flow->size;
    events->step = (EventStep){
        events->coefficients, degree, size, before + 1 + size, before[0], after[0], after + 1};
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
    set_step(events, events->flow->tableau == method_euler.tableau ? 1 : CUBIC_TERMS - 1);
    return true;
}

static double *point_at(const LaneEvents *events, double time)
{
    const EventStep *step = &events->step;
    memcpy(events->point, events->before, events->flow->argument_count * sizeof(double));
    events->point[0] = time < step->end ? time : step->end;
    event_step_interpolate(step, events->point[0], events->point + 1);
    return events->point;
}

static bool read_row(void *context, double time, double *row, Error *error)
{
    const LaneEvents *events = context;
    double *point = point_at(events, time);
    if (events->equalities && !equality_project(events->equalities, point, NULL, error))
        return false;
    kernel_run(events->columns, point, row);
    for (size_t i = 0; i < events->flow->column_count; i++) {
        if (!isfinite(row[i])) {
            error_format(error, ERROR_FAILED, "%s is not finite",
                         column_label(events->spec->setup->model, i).name);
            return error_at_time(error, time);
        }
    }
    return true;
}

/* Whether the columns that are not finite in the row are outputs that are so at this instant only.
 * Those are left empty, with a warning. */
static bool leave_gaps(LaneEvents *events, double time, SweepResult *result)
{
    const double moment = 1e-6; /* of a step */
    const Model *model = events->spec->setup->model;
    const EventStep *step = &events->step;
    memcpy(events->point, events->before, events->flow->argument_count * sizeof(double));
    events->point[0] = time + moment * events->flow->step;
    event_step_state(step, (events->point[0] - step->start) / (step->end - step->start),
                     events->point + 1);
    kernel_run(events->columns, events->point, events->later_row);
    for (size_t i = 0; i < events->flow->column_count; i++) {
        if (isfinite(events->row[i]))
            continue;
        if (i < columns_of(model).outputs || !isfinite(events->later_row[i]))
            return false;
        events->row[i] = NAN;
        Error warning;
        column_describe_gap(model, i, time, &warning);
        if (!result->warning)
            result->warning = strdup(warning.message);
    }
    return true;
}

static bool add_row(LaneEvents *events, double time, SweepResult *result, Error *error)
{
    if (!read_row(events, time, events->row, error) &&
        !(events->flow->tableau && leave_gaps(events, time, result)))
        return false;
    return result_add_row(result, events->spec, events->row, &events->tally, error);
}

/* The time of the next event, or infinity. */
static double search_step(const LaneEvents *events, EventSearch *search, EventFunctions *functions)
{
    event_search_start(search, search->position);
    while (events->step.end > events->step.start && !event_search_done(search))
        event_search_stretch(search, functions, &events->step);
    return search->found ? event_step_time(&events->step, search->position) : INFINITY;
}

static bool until_holds(const LaneEvents *events, const double *point)
{
    double holds;
    kernel_run(events->until, point, &holds);
    return holds != 0;
}

/* At either end the condition may hold by less than the margin's rounding. */
static double find_until(const LaneEvents *events)
{
    if (until_holds(events, events->before))
        return events->step.start;
    const double time =
        search_step(events, &(EventSearch){.rising = true, .eager = true}, events->margin);
    if (isfinite(time))
        return time;
    return until_holds(events, events->after) ? events->step.end : INFINITY;
}

/* It looks by turns for a fall and for a rise, so each crossing counts once. */
static bool add_crossings(LaneEvents *events, double end, SweepResult *result, Error *error)
{
    EventSearch search = {.rising = events->rising, .eager = true};
    /* A crossing that falls on the run's end must not be lost to rounding. */
    const double latest = end == events->spec->duration ? same_instant(end) : end;
    for (double time; (time = search_step(events, &search, events->section)) <= latest;) {
        if (search.rising && !search.jumped && time >= events->spec->from &&
            !add_row(events, fmin(time, end), result, error))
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

/* The model may be undefined past the end of the run, so a last step that fails is taken again, to
 * end there. */
static bool step_to_duration(LaneEvents *events, Error *error)
{
    const Tableau *tableau = events->flow->tableau;
    const double *before = events->before, length = events->spec->duration - before[0];
    double *point = events->point, *after = events->after, *slope = events->first_rates;
    if (!(length > 0 && after[0] > events->spec->duration))
        return false;
    memcpy(point, before, events->flow->argument_count * sizeof *point);
    memcpy(after, before, events->flow->argument_count * sizeof *after);
    after[0] = events->spec->duration;
    for (size_t stage = 0; stage < tableau->stage_count; stage++) {
        const double ahead = tableau->nodes[stage] * length;
        point[0] = fmin(before[0] + ahead, after[0]);
        for (size_t i = 0; stage && i < events->flow->size; i++)
            point[1 + i] = before[1 + i] + ahead * slope[i];
        kernel_run(events->rates, point, slope);
        for (size_t i = 0; i < events->flow->size; i++)
            after[1 + i] += length * tableau->weights[stage] / tableau->total_weight * slope[i];
    }
    return expand(events, error);
}

/* Goes through the step, or up to `stop` if the run ends there. */
static LaneStatus follow_step(LaneEvents *events, double stop, bool may_cross, SweepResult *result,
                              Error *error)
{
    const double end = fmin(stop, events->step.end);
    if ((events->section && may_cross && !add_crossings(events, end, result, error)) ||
        (events->spec->statistic_count && !add_statistics(events, end, error)))
        return LANE_FAILED;
    if (stop > end)
        return LANE_RUNNING;
    return events->section || add_row(events, stop, result, error) ? LANE_FINISHED : LANE_FAILED;
}

LaneStatus lane_events_search(LaneEvents *events, SweepResult *result, Error *error)
{
    if (!expand(events, error) && !step_to_duration(events, error))
        return LANE_FAILED;
    const double until = events->until ? find_until(events) : INFINITY;
    return follow_step(events, fmin(until, events->spec->duration), true, result, error);
}

/* A step's end belongs to the next step, since the held inputs may change there. */
LaneStatus lane_events_search_series(LaneEvents *events, bool is_clear, SweepResult *result,
                                     Error *error)
{
    set_step(events, events->flow->order);
    const double until = events->until && !is_clear ? find_until(events) : INFINITY;
    const double duration = events->spec->duration;
    const double stop = duration < events->step.end ? fmin(until, duration) : until;
    const LaneStatus status = follow_step(events, stop, !is_clear, result, error);
    if (status == LANE_FINISHED)
        memcpy(events->after, point_at(events, stop),
               events->flow->argument_count * sizeof(double));
    return status;
}
