#include "sweep/lane_runner.h"

#include <stdlib.h>
#include <string.h>

#include "sweep/lane_events.h"

/* While the queue is full, idle lanes ask it for points only once in so many steps. */
enum { RETRY_STEPS = 32 };
/* So many lanes are checked at once. */
enum { GROUP = 16 };

typedef struct {
    LaneRow **arguments, **results;
} Wiring;

/* The rows of a step. There are two, which swap the rows of `before` and `after`. */
typedef struct {
    LaneRow *before, *after;
    Wiring stages[MAX_STAGES], survey;
} Turn;

struct Lanes {
    Arena arena;
    const SweepSpec *spec;
    const Flow *flow;
    const StepKernels *kernels;
    LaneEvents events;
    LaneRow *rows; /* one for each slot */
    LaneRow *tableau, *unused_pivot;
    LaneRow *stage_registers, *survey_registers;
    Turn turns[2];
    SweepResult *results[LANE_COUNT]; /* NULL in an idle lane */
    size_t busy_count;
};

static void point_at_rows(LaneRow **pointers, LaneRow *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pointers[i] = &rows[i];
}

static bool wire_slots(Lanes *lanes, const Turn *turn, Wiring *wiring)
{
    const Slots *slots = &lanes->kernels->slots;
    wiring->arguments = ARENA_NEW(&lanes->arena, LaneRow *, slots->count);
    wiring->results = ARENA_NEW(&lanes->arena, LaneRow *, slots->count);
    if (lanes->arena.failed)
        return false;
    point_at_rows(wiring->arguments, lanes->rows, slots->count);
    point_at_rows(wiring->arguments + slots->before, turn->before, slots->carried_count);
    point_at_rows(wiring->arguments + slots->after, turn->after, slots->carried_count);
    return true;
}

/* The first stage reads the state itself, and the sum builds up where the new state belongs, so
 * nothing is ever copied. */
static void wire_stage(Lanes *lanes, const Turn *turn, size_t stage)
{
    const Slots *slots = &lanes->kernels->slots;
    const Wiring *wiring = &turn->stages[stage];
    const size_t size = lanes->flow->size;
    LaneRow *state = turn->before + slots->carried_state, *sum = turn->after + slots->carried_state;
    LaneRow *point = lanes->rows + slots->point;
    wiring->arguments[SLOT_NODE] = &lanes->tableau[2 * stage];
    wiring->arguments[SLOT_WEIGHT] = &lanes->tableau[2 * stage + 1];
    wiring->arguments[SLOT_NEXT_NODE] = &lanes->tableau[2 * stage + 2];
    point_at_rows(wiring->arguments + slots->point, stage ? point : state, size);
    point_at_rows(wiring->arguments + slots->sum, stage ? sum : state, size);
    point_at_rows(wiring->results, point, size);
    point_at_rows(wiring->results + size, sum, size);
    wiring->results[2 * size] = stage ? lanes->unused_pivot : &lanes->rows[SLOT_PIVOT];
}

static bool wire(Lanes *lanes, Turn *turn, size_t before, size_t after)
{
    const Tableau *tableau = lanes->flow->tableau;
    turn->before = lanes->rows + before;
    turn->after = lanes->rows + after;
    for (size_t stage = 0; stage < tableau->stage_count; stage++) {
        if (!wire_slots(lanes, turn, &turn->stages[stage]))
            return false;
        wire_stage(lanes, turn, stage);
        for (size_t lane = 0; lane < LANE_COUNT; lane++) {
            lanes->tableau[2 * stage].lane[lane] = tableau->nodes[stage];
            lanes->tableau[2 * stage + 1].lane[lane] =
                tableau->weights[stage] / tableau->total_weight;
        }
    }
    if (!wire_slots(lanes, turn, &turn->survey))
        return false;
    const size_t count = lanes->kernels->slots.carried_state;
    point_at_rows(turn->survey.results, turn->after, count);
    turn->survey.results[count] = &lanes->rows[SLOT_NO_EVENT];
    return true;
}

static bool allocate(Lanes *lanes)
{
    const Slots *slots = &lanes->kernels->slots;
    const size_t tableau_rows = 2 * (size_t)MAX_STAGES + 1;
    lanes->rows = lane_rows_create(slots->count + 1 + tableau_rows);
    lanes->stage_registers = lane_kernel_create_registers(lanes->kernels->stage);
    lanes->survey_registers = lane_kernel_create_registers(lanes->kernels->survey);
    if (!lanes->rows || !lanes->stage_registers || !lanes->survey_registers)
        return false;
    lanes->unused_pivot = lanes->rows + slots->count;
    lanes->tableau = lanes->unused_pivot + 1;
    return wire(lanes, &lanes->turns[0], slots->before, slots->after) &&
           wire(lanes, &lanes->turns[1], slots->after, slots->before);
}

Lanes *lanes_create(const SweepSpec *spec, const Flow *flow, const StepKernels *kernels,
                    Error *error)
{
    Lanes *lanes = malloc(sizeof *lanes);
    if (lanes)
        *lanes = (Lanes){.spec = spec, .flow = flow, .kernels = kernels};
    if (lanes && allocate(lanes)
            ? lane_events_build(&lanes->events, spec, flow, &lanes->arena, error)
            : error_no_memory(error))
        return lanes;
    lanes_destroy(lanes);
    return NULL;
}

void lanes_destroy(Lanes *lanes)
{
    if (!lanes)
        return;
    lane_events_free(&lanes->events);
    free(lanes->rows);
    free(lanes->stage_registers);
    free(lanes->survey_registers);
    arena_free(&lanes->arena);
    free(lanes);
}

/* The step that holds --from must be searched, and so must the last. */
static void set_stop_time(const Lanes *lanes, size_t lane, double next_start)
{
    const SweepSpec *spec = lanes->spec;
    lanes->rows[SLOT_STOP_TIME].lane[lane] =
        spec->statistic_count && next_start <= spec->from ? spec->from : spec->duration;
}

static void load(const Lanes *lanes, LaneRow *carried, size_t lane, const Setup *setup)
{
    const Slots *slots = &lanes->kernels->slots;
    for (size_t i = 0; i < slots->carried_count; i++)
        carried[i].lane[lane] = 0;
    for (size_t i = 0; i < setup->model->description.variable_count; i++)
        carried[slots->carried_state + i].lane[lane] = setup->start[i];
    for (size_t i = 0; i < lanes->flow->parameter_count; i++)
        lanes->rows[slots->parameters + i].lane[lane] =
            setup->parameters[lanes->flow->parameters[i]];
    lanes->rows[SLOT_SENSE].lane[lane] = -1;
    set_stop_time(lanes, lane, 0);
}

/* It waits for the queue only when there is nothing else to do. */
static void refill(Lanes *lanes, LaneRow *carried, Setup *setup, SweepQueue *queue)
{
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        while (!lanes->results[lane]) {
            SweepResult *result = queue_take(queue, lanes->busy_count == 0);
            Error error;
            if (!result)
                return;
            if (!grid_apply(&lanes->spec->grid, result->point, setup, &error)) {
                queue_finish(queue, result, &error);
                continue;
            }
            load(lanes, carried, lane, setup);
            lanes->results[lane] = result;
            lanes->busy_count++;
        }
    }
}

static void gather(const Lanes *lanes, const LaneRow *carried, size_t lane, double *arguments)
{
    const Slots *slots = &lanes->kernels->slots;
    *arguments++ = carried[CARRIED_START].lane[lane];
    for (size_t i = 0; i < lanes->flow->size; i++)
        *arguments++ = carried[slots->carried_state + i].lane[lane];
    for (size_t i = 0; i < lanes->flow->parameter_count; i++)
        *arguments++ = lanes->rows[slots->parameters + i].lane[lane];
}

static void search_lane(Lanes *lanes, const Turn *turn, size_t lane, SweepQueue *queue)
{
    LaneEvents *events = &lanes->events;
    double *sense = &lanes->rows[SLOT_SENSE].lane[lane];
    gather(lanes, turn->before, lane, events->before);
    gather(lanes, turn->after, lane, events->after);
    events->rising = *sense > 0;
    for (size_t i = 0; i < events->tally.count; i++)
        events->tally.totals[i] =
            turn->before[CARRIED_TALLY + i * TALLY_SIZE + TALLY_TOTAL].lane[lane];

    Error error;
    LaneStatus status = lane_events_search(events, lanes->results[lane], &error);
    if (status != LANE_RUNNING) {
        queue_finish(queue, lanes->results[lane], status == LANE_FAILED ? &error : NULL);
        lanes->results[lane] = NULL;
        lanes->busy_count--;
        return;
    }
    for (size_t i = 0; i < events->tally.count; i++)
        turn->after[CARRIED_TALLY + i * TALLY_SIZE + TALLY_TOTAL].lane[lane] =
            events->tally.totals[i];
    *sense = events->rising ? 1 : -1;
    set_stop_time(lanes, lane, events->after[0]);
}

/* Each verdict is 0 or 1, so their bits can be joined without a branch. */
static bool group_has_no_event(const double no_event[GROUP])
{
    uint64_t bits[GROUP], common = UINT64_MAX;
    memcpy(bits, no_event, sizeof bits);
#pragma GCC unroll 16
    for (size_t i = 0; i < GROUP; i++)
        common &= bits[i];
    return common != 0;
}

static void take_step(Lanes *lanes, const Turn *turn, SweepQueue *queue)
{
    const StepKernels *kernels = lanes->kernels;
    for (size_t i = 0; i < lanes->flow->tableau->stage_count; i++)
        lane_kernel_run(kernels->stage, lanes->stage_registers, turn->stages[i].arguments,
                        turn->stages[i].results);
    lane_kernel_run(kernels->survey, lanes->survey_registers, turn->survey.arguments,
                    turn->survey.results);
    const LaneRow *no_event = &lanes->rows[SLOT_NO_EVENT];
    for (size_t first = 0; first < LANE_COUNT; first += GROUP) {
        if (group_has_no_event(&no_event->lane[first]))
            continue;
        for (size_t lane = first; lane < first + GROUP; lane++)
            if (lanes->results[lane] && no_event->lane[lane] == 0)
                search_lane(lanes, turn, lane, queue);
    }
}

void lanes_work(Lanes *lanes, Setup *setup, SweepQueue *queue)
{
    size_t busy_after_refill = 0;
    for (size_t steps = 0; !queue_is_cancelled(queue); steps++) {
        const Turn *turn = &lanes->turns[steps % 2];
        if (lanes->busy_count != busy_after_refill || steps % RETRY_STEPS == 0) {
            refill(lanes, turn->before, setup, queue);
            busy_after_refill = lanes->busy_count;
        }
        if (!lanes->busy_count)
            return;
        take_step(lanes, turn, queue);
    }
}
