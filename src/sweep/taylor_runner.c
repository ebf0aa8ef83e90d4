#include "sweep/taylor_runner.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "kernel/rounding.h"
#include "ode/accuracy.h"
#include "ode/stepper.h"
#include "sweep/lane_events.h"
#include "sweep/lane_run.h"
#include "sweep/single.h"
#include "sweep/taylor_length.h"

/* A step that hardly moves the time on may be at a pole. */
static const double SHORTEST_STEP = 1024 * DBL_EPSILON;

struct TaylorLanes {
    Arena arena;
    const SweepSpec *spec;
    const Flow *flow;
    const TaylorKernels *kernels;
    TaylorSlots at;
    LaneEvents events;
    LaneBench bench;
    LaneRow *rows; /* one for each slot */
    LaneRow **slots, **series_arguments;
    LaneRow *start_registers, *series_registers, *advance_registers;
    Rounded *rounded;
    double *point;

    /* The busy lanes come first, so that no time is spent on the others. */
    LaneRun runs[LANE_COUNT];
    size_t busy_count, width;

    Setup *setup;
    SweepQueue *queue;
    Sim *alone;  /* kept for the next point that leaves */
    Error cause; /* of its leaving, where there are words for that */
};

static bool allocate(TaylorLanes *lanes)
{
    const TaylorSlots *at = &lanes->at;
    const size_t size = lanes->flow->size, seed_count = at->terms - at->seeds;
    Arena *arena = &lanes->arena;
    lanes->rows = lane_rows_create(at->count);
    lanes->start_registers = lane_kernel_create_registers(lanes->kernels->start);
    lanes->series_registers = lane_kernel_create_registers(lanes->kernels->series);
    lanes->advance_registers = lane_kernel_create_registers(lanes->kernels->advance);
    lanes->slots = ARENA_NEW(arena, LaneRow *, at->count);
    lanes->series_arguments = ARENA_NEW(arena, LaneRow *, size + seed_count);
    lanes->point = ARENA_NEW(arena, double, lanes->flow->argument_count);
    lanes->rounded =
        ARENA_NEW(arena, Rounded, program_slot_count(kernel_program(lanes->events.rates)));
    if (!lanes->rows || !lanes->start_registers || !lanes->series_registers ||
        !lanes->advance_registers || arena->failed)
        return false;
    for (size_t i = 0; i < at->count; i++)
        lanes->slots[i] = &lanes->rows[i];
    for (size_t i = 0; i < size + seed_count; i++)
        lanes->series_arguments[i] = &lanes->rows[i < size ? at->terms + i : at->seeds + i - size];
    return true;
}

TaylorLanes *taylor_lanes_create(const SweepSpec *spec, const Flow *flow,
                                 const TaylorKernels *kernels, size_t width, Error *error)
{
    TaylorLanes *lanes = calloc(1, sizeof *lanes);
    if (!lanes) {
        (void)error_no_memory(error);
        return NULL;
    }
    lanes->spec = spec;
    lanes->flow = flow;
    lanes->kernels = kernels;
    lanes->at = kernels->slots;
    lanes->width = width;
    if (lane_events_build(&lanes->events, spec, flow, &lanes->arena, error) &&
        lane_bench_build(&lanes->bench, spec, flow, lanes->events.equalities, &lanes->arena,
                         error) &&
        (allocate(lanes) || error_no_memory(error)))
        return lanes;
    taylor_lanes_destroy(lanes);
    return NULL;
}

void taylor_lanes_destroy(TaylorLanes *lanes)
{
    if (!lanes)
        return;
    for (size_t lane = 0; lane < lanes->busy_count; lane++)
        lane_run_stop(&lanes->runs[lane]);
    sim_destroy(lanes->alone);
    lane_bench_free(&lanes->bench);
    lane_events_free(&lanes->events);
    free(lanes->rows);
    free(lanes->start_registers);
    free(lanes->series_registers);
    free(lanes->advance_registers);
    arena_free(&lanes->arena);
    free(lanes);
}

static double *cell(const TaylorLanes *lanes, size_t slot, size_t lane)
{
    return &lanes->rows[slot].lane[lane];
}

static void gather(const TaylorLanes *lanes, size_t slot, size_t count, size_t lane, double *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = *cell(lanes, slot + i, lane);
}

static void scatter(const TaylorLanes *lanes, size_t slot, size_t count, size_t lane,
                    const double *values)
{
    for (size_t i = 0; i < count; i++)
        *cell(lanes, slot + i, lane) = values[i];
}

/* A point that lacked memory fails instead, since on its own it would come to other bits. */
static void run_alone(TaylorLanes *lanes, SweepResult *result)
{
    free(result->warning);
    result->warning = NULL;
    result->row_count = 0;
    if (error_is_no_memory(&lanes->cause))
        queue_finish(lanes->queue, result, &lanes->cause);
    else
        single_run(lanes->spec, lanes->setup, lanes->queue, result, &lanes->alone);
    lanes->cause.message[0] = '\0';
}

static void take_turns(const TaylorLanes *lanes, size_t lane)
{
    const Flow *flow = lanes->flow;
    for (size_t i = 0; i < flow->angle_count; i++) {
        const size_t angle = flow->angles[i];
        double *remainder = cell(lanes, 1 + angle, lane);
        if (fabs(*remainder) <= MAX_ANGLE_REMAINDER)
            continue;
        const double turns = round(*remainder / (2 * NUMBER_PI));
        *cell(lanes, flow->system->at.turns + angle, lane) += turns;
        angle_remove_turns(remainder, cell(lanes, lanes->at.carry + angle, lane), turns);
    }
}

static bool load(TaylorLanes *lanes, size_t lane, SweepResult *result)
{
    const SweepSpec *spec = lanes->spec;
    LaneRun *run = &lanes->runs[lane];
    if (!grid_apply(&spec->grid, result->point, lanes->setup, &lanes->cause))
        return false;
    if (!lane_run_start(run, &lanes->bench, result, lanes->setup, lanes->point, &lanes->cause)) {
        lane_run_stop(run);
        return false;
    }
    scatter(lanes, 0, lanes->flow->argument_count, lane, lanes->point);
    *cell(lanes, lanes->at.sense, lane) = -1;
    tally_start(&lanes->events.tally, spec->statistics, spec->statistic_count);
    scatter(lanes, lanes->at.totals, spec->statistic_count, lane, lanes->events.tally.totals);
    for (size_t slot = lanes->at.carry; slot < lanes->at.kept_count; slot++)
        *cell(lanes, slot, lane) = 0;
    take_turns(lanes, lane);
    return true;
}

/* It waits for the queue only when there is nothing else to do. */
static void refill(TaylorLanes *lanes)
{
    while (lanes->busy_count < lanes->width) {
        SweepResult *result = queue_take(lanes->queue, lanes->busy_count == 0);
        if (!result)
            return;
        if (load(lanes, lanes->busy_count, result))
            lanes->busy_count++;
        else
            run_alone(lanes, result);
    }
}

/* The last busy lane takes the place of this one. */
static void vacate(TaylorLanes *lanes, size_t lane)
{
    const size_t last = --lanes->busy_count;
    lane_run_stop(&lanes->runs[lane]);
    if (lane == last)
        return;
    lanes->runs[lane] = lanes->runs[last];
    for (size_t slot = 0; slot < lanes->at.kept_count; slot++)
        *cell(lanes, slot, lane) = *cell(lanes, slot, last);
}

/* A step that is too short ends at NaN, which is not regular. */
static void choose_ends(const TaylorLanes *lanes)
{
    const double *times = lanes->rows[0].lane;
    LaneRow *ends = &lanes->rows[lanes->at.end];
    for (size_t lane = 0; lane < lanes->busy_count; lane++)
        ends->lane[lane] = step_limit(times[lane]);
    taylor_choose_lengths(lanes->flow, &lanes->at, lanes->rows, lanes->busy_count, ends);
    for (size_t lane = 0; lane < lanes->busy_count; lane++) {
        const double length = ends->lane[lane], limit = lanes->runs[lane].next_change;
        const double end = times[lane] + length < limit ? times[lane] + length : limit;
        ends->lane[lane] = length > SHORTEST_STEP * fabs(times[lane]) + MIN_STEP_LENGTH ? end : NAN;
    }
}

/* No step can be more accurate than the rounding of the rates at its start allows. */
static bool noise_explains_defect(const TaylorLanes *lanes, size_t lane)
{
    const Flow *flow = lanes->flow;
    const Program *rates = kernel_program(lanes->events.rates);
    const double length = *cell(lanes, lanes->at.end, lane) - *cell(lanes, 0, lane);
    for (size_t i = 0; i < flow->argument_count; i++) {
        const double value = *cell(lanes, i, lane);
        lanes->rounded[i] = i <= flow->size ? rounding_of(value, 0) : (Rounded){value, 0};
    }
    /* Within the step, noise in a velocity reaches its coordinate's rate too. */
    rounding_run(rates, lanes->rounded);
    for (size_t i = 0; i < flow->size; i++)
        lanes->point[i] = length * lanes->rounded[rates->results[i]].error;
    for (size_t i = 0; i < flow->size; i++)
        lanes->rounded[1 + i].error += lanes->point[i];
    rounding_run(rates, lanes->rounded);
    for (size_t i = 0; i < flow->size; i++) {
        const double noise = lanes->rounded[rates->results[i]].error;
        if (!isfinite(noise) ||
            *cell(lanes, lanes->at.excess + i, lane) > DEFECT_ALLOWANCE * length * noise)
            return false;
    }
    return true;
}

static bool has_verdict(const TaylorLanes *lanes, size_t verdict, size_t lane)
{
    return *cell(lanes, lanes->at.verdicts + verdict, lane) != 0;
}

static void expand(TaylorLanes *lanes, size_t lane)
{
    const Flow *flow = lanes->flow;
    LaneEvents *events = &lanes->events;
    const size_t size = flow->size;
    gather(lanes, 0, flow->argument_count, lane, events->before);
    memcpy(events->after, events->before, flow->argument_count * sizeof(double));
    events->after[0] = *cell(lanes, lanes->at.end, lane);
    gather(lanes, lanes->at.after, size, lane, events->after + 1);
    memcpy(events->coefficients, events->before + 1, size * sizeof(double));
    const double length = events->after[0] - events->before[0];
    double power = 1;
    for (size_t k = 1; k <= flow->order; k++) {
        power = power * length < DBL_MAX ? power * length : DBL_MAX;
        for (size_t i = 0; i < size; i++)
            events->coefficients[k * size + i] =
                *cell(lanes, lanes->at.terms + (k - 1) * size + i, lane) * power;
    }
}

static LaneStatus search(TaylorLanes *lanes, size_t lane, bool is_clear)
{
    LaneEvents *events = &lanes->events;
    LaneRun *run = &lanes->runs[lane];
    double *sense = cell(lanes, lanes->at.sense, lane);
    expand(lanes, lane);
    events->rising = *sense > 0;
    gather(lanes, lanes->at.totals, events->tally.count, lane, events->tally.totals);
    const LaneStatus status =
        lane_events_search_series(events, is_clear, run->result, &lanes->cause);
    scatter(lanes, lanes->at.totals, events->tally.count, lane, events->tally.totals);
    *sense = events->rising ? 1 : -1;
    if (status == LANE_FINISHED && !lane_run_ends_well(run, &lanes->bench, events->after))
        return LANE_FAILED;
    return status;
}

static bool move_on(TaylorLanes *lanes, size_t lane)
{
    const Flow *flow = lanes->flow;
    LaneRun *run = &lanes->runs[lane];
    const double time = *cell(lanes, 0, lane) = *cell(lanes, lanes->at.end, lane);
    for (size_t i = 0; i < flow->size; i++)
        *cell(lanes, 1 + i, lane) = *cell(lanes, lanes->at.after + i, lane);
    take_turns(lanes, lane);
    if (!lane_run_count_step(run, &lanes->bench, time, *cell(lanes, flow->system->at.work, lane)))
        return true;
    gather(lanes, 0, flow->argument_count, lane, lanes->point);
    if (!lane_run_attend(run, &lanes->bench, lanes->point))
        return false;
    scatter(lanes, 0, flow->argument_count, lane, lanes->point);
    return true;
}

static LaneStatus finish_step(TaylorLanes *lanes, size_t lane)
{
    if (!has_verdict(lanes, VERDICT_REGULAR, lane) ||
        (!has_verdict(lanes, VERDICT_ACCURATE, lane) && !noise_explains_defect(lanes, lane)))
        return LANE_FAILED;
    const bool is_clear = has_verdict(lanes, VERDICT_NO_EVENT, lane);
    if (!is_clear || !has_verdict(lanes, VERDICT_NO_STATISTIC, lane) ||
        *cell(lanes, lanes->at.end, lane) > lanes->spec->duration) {
        const LaneStatus status = search(lanes, lane, is_clear);
        if (status != LANE_RUNNING)
            return status;
    }
    return move_on(lanes, lane) ? LANE_RUNNING : LANE_FAILED;
}

static void take_step(TaylorLanes *lanes)
{
    const TaylorKernels *kernels = lanes->kernels;
    const TaylorSlots *at = &lanes->at;
    LaneRow *const *slots = lanes->slots;
    const size_t count = lanes->busy_count;
    lane_kernel_run_first(kernels->start, lanes->start_registers, slots, slots + at->pivots, count);
    lane_kernel_run_first(kernels->series, lanes->series_registers, lanes->series_arguments,
                          slots + at->terms + lanes->flow->size, count);
    choose_ends(lanes);
    lane_kernel_run_first(kernels->advance, lanes->advance_registers, slots, slots + at->carry,
                          count);
    /* Backwards, so that a lane that moves into a vacant one has finished its step. */
    for (size_t lane = count; lane-- > 0;) {
        const LaneStatus status = finish_step(lanes, lane);
        if (status == LANE_RUNNING)
            continue;
        SweepResult *result = lanes->runs[lane].result;
        vacate(lanes, lane);
        if (status == LANE_FINISHED)
            queue_finish(lanes->queue, result, NULL);
        else
            run_alone(lanes, result);
    }
}

void taylor_lanes_work(TaylorLanes *lanes, Setup *setup, SweepQueue *queue)
{
    lanes->setup = setup;
    lanes->queue = queue;
    for (refill(lanes); lanes->busy_count && !queue_is_cancelled(queue); refill(lanes))
        take_step(lanes);
}
