/* A stepper's life, its point and its memory. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "event/branches.h"
#include "ode/error_scale.h"
#include "ode/explicit.h"
#include "ode/stall.h"

static Expr *join(Arena *arena, const Expr *first, size_t first_count, const Expr *second,
                  size_t second_count)
{
    Expr *joined = ARENA_NEW(arena, Expr, first_count + second_count);
    for (size_t i = 0; !arena->failed && i < first_count + second_count; i++)
        joined[i] = i < first_count ? first[i] : second[i - first_count];
    return joined;
}

Kernel *stepper_build_kernel(const Stepper *stepper, const Problem *problem, const Expr *more,
                             size_t more_count, const Expr *results, size_t result_count,
                             Error *error)
{
    Arena scratch = {0};
    const size_t count = problem_argument_count(problem);
    const Expr *arguments =
        join(&scratch, problem_arguments(problem, &scratch), count, more, more_count);
    const KernelSpec spec = {problem->graph, arguments, count + more_count, results, result_count};
    Kernel *kernel = NULL;
    if (scratch.failed)
        (void)error_no_memory(error);
    else
        kernel = kernel_build(&spec, error);
    if (kernel)
        kernel_use_compiler(kernel, stepper->compiler);
    arena_free(&scratch);
    return kernel;
}

bool stepper_build_rates(Stepper *stepper, const Problem *problem, const Expr *extras,
                         size_t extra_count, Error *error)
{
    Arena *arena = &stepper->arena;
    const size_t count = problem->size + problem->pivot_count;
    const Expr *results =
        join(arena, problem->rates, problem->size, problem->pivots, problem->pivot_count);
    results = join(arena, results, count, extras, extra_count);
    if (arena->failed)
        return error_no_memory(error);
    stepper->result_count = count + extra_count;
    stepper->rates =
        stepper_build_kernel(stepper, problem, NULL, 0, results, stepper->result_count, error);
    return stepper->rates != NULL;
}

Expr *stepper_new_symbols(Stepper *stepper, Graph *graph, size_t count, Error *error)
{
    Expr *symbols = ARENA_NEW(&stepper->arena, Expr, count);
    if (!symbols) {
        (void)error_no_memory(error);
        return NULL;
    }
    const size_t existing = graph_size(graph);
    for (size_t i = 0, index = 0; i < count; index++) {
        symbols[i] = expr_symbol(graph, SYMBOL_AUXILIARY, index);
        if (!graph_check(graph, error))
            return NULL;
        i += symbols[i] >= existing;
    }
    return symbols;
}

StepPointLayout stepper_point_layout(const Stepper *stepper)
{
    StepPointLayout at = {.time = 1, .state = 2};
    at.held = at.state + stepper->size;
    at.carry = at.held + stepper->held_count;
    at.results = at.carry + stepper->size;
    at.change = at.results + stepper->result_count;
    at.probe = at.change + stepper->size;
    at.length = at.probe + 1;
    return at;
}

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
    if (scheme->tableau &&
        !(stepper->explicit_step = explicit_build_step(stepper, graph, problem, error)))
        return false;
    if (stepper->method->adaptive &&
        (!scales_prepare(stepper, error) ||
         !switches_build(&stepper->timed_jumps, problem, SWITCHES_TIMED_JUMPS, arena, error) ||
         !switches_build(&stepper->switches, problem, SWITCHES_OTHERS, arena, error)))
        return false;
    const size_t stage_count = (scheme->fallback ? scheme->fallback->scheme : scheme)->stage_count;
    stepper->start = allocate_point(stepper);
    stepper->end = allocate_point(stepper);
    stepper->stage = ARENA_NEW(arena, double, problem_argument_count(problem));
    stepper->slopes = ARENA_NEW(arena, double, stage_count * stepper->result_count);
    stepper->coefficients = ARENA_NEW(arena, double, (STEP_MAX_DEGREE + 1) * stepper->size);
    stepper->first_pivots = ARENA_NEW(arena, double, stepper->pivot_count);
    return !arena->failed || error_no_memory(error);
}

Stepper *stepper_create(const Problem *problem, const StepperOptions *options, Error *error)
{
    const Method *method = options->method ? options->method : method_choose(problem);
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
                         .latest = INFINITY,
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
    point->memory[MEMORY_GRID_STEPS] = 0;
    if (time < point->memory[MEMORY_WINDOW_START])
        progress_open_window(point->memory, time);
    stepper->pivots_known = false;
    stepper_hold(stepper, held ? held : point->held);
}

void stepper_forget(Stepper *stepper)
{
    memset(stepper->end.memory, 0, MEMORY_COUNT * sizeof(double));
    stepper->readable = false;
}

void stepper_turn(Stepper *stepper, size_t index, double turns)
{
    const double turn = 2 * NUMBER_PI, turn_error = 2.4492935982947064e-16;
    double *value = &stepper->end.state[index], *carry = &stepper->end.carry[index];
    /* The fused product leaves the small difference exact. */
    const double rest = fma(-turns, turn, *value);
    const double correction = *carry - turns * turn_error;
    *value = rest + correction;
    *carry = correction - (*value - rest);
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
    stepper->pivots_known = false;
    stepper_hold(stepper, stepper->end.held);
}
