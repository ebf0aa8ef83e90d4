/* A stepper's life, its point and its memory. */
#include "ode/stepper.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "ode/adaptive.h"
#include "ode/stall.h"

static StepPoint allocate_point(Stepper *stepper)
{
    const StepPointLayout at = stepper_point_layout(stepper);
    double *items = ARENA_NEW(&stepper->arena, double, at.length);
    if (!items)
        return (StepPoint){0};
    return (StepPoint){.target = items,
                       .time = items + at.time,
                       .state = items + at.state,
                       .held = items + at.held,
                       .carry = items + at.carry,
                       .results = items + at.results,
                       .change = items + at.change,
                       .probe = items + at.probe,
                       .memory = ARENA_NEW(&stepper->arena, double, MEMORY_COUNT)};
}

static bool prepare(Stepper *stepper, Graph *graph, const Problem *problem, Error *error)
{
    const Scheme *scheme = stepper->method->scheme;
    Arena *arena = &stepper->arena;
    if (scheme->prepare && !scheme->prepare(stepper, graph, problem, error))
        return false;
    if (!stepper->rates && !stepper_build_rates(stepper, problem, NULL, 0, error))
        return false;
    if (stepper->method->adaptive && !adaptive_prepare(stepper, problem, error))
        return false;
    const size_t stage_count = (scheme->fallback ? scheme->fallback->scheme : scheme)->stage_count;
    stepper->start = allocate_point(stepper);
    stepper->end = allocate_point(stepper);
    stepper->stage = ARENA_NEW(arena, double, problem_argument_count(problem));
    stepper->slopes = ARENA_NEW(arena, double, stage_count * stepper->result_count);
    stepper->coefficients = ARENA_NEW(arena, double, (MAX_STEP_DEGREE + 1) * stepper->size);
    stepper->history.largest_pivots = ARENA_NEW(arena, double, stepper->pivot_count);
    stepper->history.largest_state = ARENA_NEW(arena, double, stepper->size);
    stepper->noise = ARENA_NEW(arena, double, stepper->size);
    if (!stepper->method->tableau)
        stepper->rounded =
            ARENA_NEW(arena, Rounded, program_slot_count(kernel_program(stepper->rates)));
    return !arena->failed || error_no_memory(error);
}

Stepper *stepper_create(const Problem *problem, const StepperOptions *options, Error *error)
{
    const Method *method = options->method ? options->method : method_choose(problem, error);
    if (!method)
        return NULL;
    const double tolerance = options->tolerance > 0 ? options->tolerance : method->tolerance;
    Arena arena = {0};
    Stepper *stepper = ARENA_NEW(&arena, Stepper, 1);
    if (!stepper) {
        (void)error_no_memory(error);
        return NULL;
    }
    *stepper = (Stepper){.method = method,
                         .size = problem->size,
                         .held_count = problem->held_count,
                         .pivot_count = problem->pivot_count,
                         .step = options->step > 0 ? options->step : METHOD_DEFAULT_STEP,
                         .tolerance = tolerance,
                         .compiler = options->compiler,
                         .starts_short = problem->starts_short,
                         .latest = INFINITY,
                         .duration = METHOD_USUAL_DURATION,
                         .scheme = method->scheme,
                         .arena = arena};
    Graph *graph = graph_fork(problem->graph);
    Problem forked = *problem;
    forked.graph = graph;
    const bool prepared =
        graph ? graph_check(problem->graph, error) && prepare(stepper, graph, &forked, error)
              : error_no_memory(error);
    graph_destroy(graph);
    if (prepared)
        return stepper;
    stepper_destroy(stepper);
    return NULL;
}

void stepper_destroy(Stepper *stepper)
{
    if (!stepper)
        return;
    if (stepper->workspace && stepper->method->scheme->release)
        stepper->method->scheme->release(stepper);
    branches_destroy(stepper->timed_jumps);
    branches_destroy(stepper->branches);
    kernel_destroy(stepper->rates);
    kernel_destroy(stepper->explicit_step);
    arena_free(&stepper->arena);
}

const Method *stepper_method(const Stepper *stepper)
{
    return stepper->method;
}

StepperCounts stepper_counts(const Stepper *stepper)
{
    return stepper->counts;
}

void stepper_expect(Stepper *stepper, double duration)
{
    stepper->duration = duration > 0 && isfinite(duration) ? duration : METHOD_USUAL_DURATION;
}

const PolePassage *stepper_pole(const Stepper *stepper)
{
    return &stepper->history.pole;
}

double stepper_longest_step(const Stepper *stepper)
{
    return stepper->history.longest_step;
}

double stepper_tolerance(const Stepper *stepper)
{
    return stepper->tolerance;
}

void stepper_hold(Stepper *stepper, const double *held)
{
    for (size_t i = 0; i < stepper->held_count; i++) {
        const double value = held[i];
        stepper->start.held[i] = stepper->end.held[i] = value;
        stage_state(stepper)[stepper->size + i] = value;
    }
    stepper->readable = stepper->evaluated = false;
}

void stepper_restart(Stepper *stepper, double time, const double *state, const double *held)
{
    const StepPoint *point = &stepper->end;
    *point->time = time;
    for (size_t i = 0; i < stepper->size; i++) {
        point->state[i] = state[i];
        point->carry[i] = 0;
    }
    point->memory[MEMORY_GRID_ORIGIN] = time;
    if (!stepper->method->adaptive)
        point->memory[MEMORY_GRID_STEPS] = 0;
    if (time < point->memory[MEMORY_WINDOW_START])
        stall_open_window(point->memory, time);
    stepper_hold(stepper, held ? held : point->held);
}

void stepper_forget(Stepper *stepper)
{
    memset(stepper->end.memory, 0, MEMORY_COUNT * sizeof(double));
    StepHistory *history = &stepper->history;
    memset(history->largest_pivots, 0, stepper->pivot_count * sizeof(double));
    memset(history->largest_state, 0, stepper->size * sizeof(double));
    *history = (StepHistory){.largest_pivots = history->largest_pivots,
                             .largest_state = history->largest_state};
    stepper->readable = false;
}

void angle_remove_turns(double *value, double *carry, double turns)
{
    const double turn = 2 * NUMBER_PI, turn_error = 2.4492935982947064e-16;
    /* The fused product leaves the small difference exact. */
    const double rest = fma(-turns, turn, *value);
    const double correction = *carry - turns * turn_error;
    *value = rest + correction;
    *carry = correction - (*value - rest);
}

void stepper_turn(Stepper *stepper, size_t index, double turns)
{
    angle_remove_turns(&stepper->end.state[index], &stepper->end.carry[index], turns);
    stepper->readable = stepper->evaluated = false;
}

double stepper_time(const Stepper *stepper)
{
    return *stepper->end.time;
}

const double *stepper_state(const Stepper *stepper)
{
    return stepper->end.state;
}

const double *stepper_held(const Stepper *stepper)
{
    return stepper->end.held;
}

double stepper_start_time(const Stepper *stepper)
{
    return stepper->readable ? *stepper->start.time : *stepper->end.time;
}

size_t stepper_memory_size(const Stepper *stepper)
{
    return 1 + 2 * stepper->size + stepper->held_count + MEMORY_COUNT;
}

void stepper_save(const Stepper *stepper, double *memory)
{
    const StepPoint *point = stepper->readable ? &stepper->start : &stepper->end;
    const size_t count = stepper_memory_size(stepper) - MEMORY_COUNT;
    memcpy(memory, point->time, count * sizeof *memory);
    memcpy(memory + count, point->memory, MEMORY_COUNT * sizeof *memory);
}

void stepper_restore(Stepper *stepper, const double *memory)
{
    const size_t count = stepper_memory_size(stepper) - MEMORY_COUNT;
    memcpy(stepper->end.time, memory, count * sizeof *memory);
    memcpy(stepper->end.memory, memory + count, MEMORY_COUNT * sizeof *memory);
    stepper_hold(stepper, stepper->end.held);
}
