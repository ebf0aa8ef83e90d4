#include "ode/adaptive.h"

#include <float.h>
#include <math.h>

#include "ode/stall.h"
#include "ode/trial.h"

#define SHRINK_AFTER_FAULT 0.25
#define VANISHED_PIVOT 1e-8
/* A jump in the rates moves the state by less than this in the shortest step; a pole by more. */
#define SLIGHT_CHANGE 1e-6

bool adaptive_prepare(Stepper *stepper, const Problem *problem, Error *error)
{
    Arena *arena = &stepper->arena;
    const KernelSpec rates = problem_spec(problem, arena);
    stepper->scales = ARENA_NEW(arena, double, stepper->size);
    stepper->rounded =
        ARENA_NEW(arena, Rounded, program_slot_count(kernel_program(stepper->rates)));
    if (arena->failed)
        return error_no_memory(error);
    return branches_build(&stepper->timed_jumps, &rates, BRANCHES_TIMED, arena, error) &&
           branches_build(&stepper->branches, &rates, BRANCHES_OTHERS, arena, error);
}

static double shortest_step(double time)
{
    const double resolution = 4 * DBL_EPSILON * fabs(time);
    return resolution > BRANCH_RESOLUTION ? resolution : BRANCH_RESOLUTION;
}

/* Nothing else limits the steps of a body at rest or in free flight. */
static double longest_step(double time)
{
    return fabs(time) > 1 ? fabs(time) : 1;
}

static double relative_to_state(const Stepper *stepper, const double *values, size_t index)
{
    return fabs(values[index]) / fmax(1, fabs(stepper->start.state[index]));
}

static size_t largest_entry(const Stepper *stepper, const double *values)
{
    size_t largest = 0;
    for (size_t i = 1; i < stepper->size; i++)
        if (relative_to_state(stepper, values, i) > relative_to_state(stepper, values, largest))
            largest = i;
    return largest;
}

/* A vanishing pivot is the better explanation where there is one. */
static bool give_up(const Stepper *stepper, StepCause cause, StepFailure *failure)
{
    *failure = (StepFailure){cause, largest_entry(stepper, stepper->start.results)};
    for (size_t i = 0; i < stepper->pivot_count; i++)
        if (stepper->start.results[stepper->size + i] < VANISHED_PIVOT * stepper->first_pivots[i])
            *failure = (StepFailure){STEP_SINGULAR, i};
    return false;
}

/* Error control deals with a change of branch that the end of a step can see. Two in one step may
 * hide a pulse, so this returns a time between them, or else the end. */
static double end_before_second_change(Stepper *stepper)
{
    const double start = *stepper->start.time, end = *stepper->end.time;
    BranchChange first, second;
    const EventStep step = branches_read_state(stepper->branches)
                               ? trial_dense_output(stepper)
                               : (EventStep){.held = stepper->end.held};
    bool found = branches_find(stepper->branches, &step, start, end, &first);
    const bool flips = found && first.flips;
    if (found) {
        const double apart = first.after + shortest_step(first.after);
        found = apart < end && branches_find(stepper->branches, &step, apart, end, &second);
    }
    if (found)
        return first.after + (second.before - first.after) / 2;
    stepper->end.memory[MEMORY_WINDOW_FLIPS] += flips;
    return end;
}

/* A jump at a known time ends the step, which sees only the rates from before it. */
static double end_at_timed_jump(Stepper *stepper, double end)
{
    const EventStep step = {.held = stepper->end.held};
    BranchChange jump;
    if (!branches_find(stepper->timed_jumps, &step, *stepper->start.time, end, &jump))
        return end;
    stepper->latest = jump.before;
    return jump.after;
}

static bool changes_slightly(const Stepper *stepper)
{
    const size_t largest = largest_entry(stepper, stepper->end.change);
    return relative_to_state(stepper, stepper->end.change, largest) < SLIGHT_CHANGE;
}

/* Tries shorter and shorter steps, the first to `end`, until one is good. */
static bool try_until_accepted(Stepper *stepper, double end, double *next, StepFailure *failure)
{
    const double start = *stepper->start.time, shortest = start + shortest_step(start);
    for (;; stepper->counts.rejections++) {
        const double h = end - start;
        *next = h * SHRINK_AFTER_FAULT;
        const bool sound = trial_step(stepper, end, failure);
        const bool accurate = sound && stepper->scheme->judge(stepper, h, next);
        if (accurate) {
            const double clear = stepper->branches ? end_before_second_change(stepper) : end;
            if (clear == end || end <= shortest)
                return true;
            end = fmax(clear, shortest);
        } else if (end > shortest) {
            end = fmax(fmin(start + *next, nextafter(end, start)), shortest);
        } else if (sound && changes_slightly(stepper)) {
            return true;
        } else {
            return sound ? give_up(stepper, STEP_UNDERFLOW, failure) : false;
        }
    }
}

bool adaptive_step(Stepper *stepper, double limit, StepFailure *failure)
{
    const double start = *stepper->start.time;
    stepper->latest = INFINITY;
    StepCause cause;
    if (stall_detect(stepper, &cause))
        return give_up(stepper, cause, failure);
    stepper->scheme = stepper->method->scheme;
    double h = stepper->scheme->propose(stepper);
    if (isnan(h)) {
        stepper->scheme = stepper->scheme->fallback->scheme;
        h = stepper->scheme->propose(stepper);
    }
    h = h < shortest_step(start) ? shortest_step(start) : h;
    h = h > longest_step(start) ? longest_step(start) : h;
    double end = start + h < limit ? start + h : limit;
    if (!(end > start && end < INFINITY))
        return give_up(stepper, STEP_UNDERFLOW, failure);
    if (stepper->timed_jumps)
        end = end_at_timed_jump(stepper, end);

    double next;
    if (!try_until_accepted(stepper, end, &next, failure))
        return false;
    /* A step that was cut short from outside says little about the next, and one that follows a
     * rejection should not be bolder. */
    const double taken = *stepper->end.time - start;
    if (*stepper->end.time < end)
        next = fmin(next, taken);
    else if (end < start + h && next >= taken)
        next = fmax(next, h);
    stepper->end.memory[MEMORY_NEXT_STEP] = next;
    stepper->end.memory[MEMORY_WINDOW_STEPS] += *stepper->end.time < limit;
    stepper->evaluated = *stepper->end.time <= stepper->latest;
    return true;
}
