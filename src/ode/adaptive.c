/* The control of step size that adaptive methods share: rejection, jumps, and knowing when to give
 * up. */
#include <float.h>
#include <math.h>

#include "event/branches.h"
#include "ode/stall.h"

#define SHRINK_AFTER_FAULT 0.25
#define VANISHED_PIVOT 1e-8
/* A jump in the rates moves the state by less than this in the shortest step; a pole by more. */
#define SLIGHT_CHANGE 1e-6

static double shortest_step(double time)
{
    const double resolution = 4 * DBL_EPSILON * fabs(time);
    return resolution > SWITCH_RESOLUTION ? resolution : SWITCH_RESOLUTION;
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

/* Error control deals with a switch that the end of a step can see. Two in one step may hide a
 * pulse, so this returns a time between them, or else the end. */
static double end_before_second_switch(Stepper *stepper)
{
    const double start = *stepper->start.time, end = *stepper->end.time;
    BranchChange first, second;
    stepper->readable = true;
    bool found = switches_find(stepper->switches, stepper, start, end, &first);
    const bool flips = found && first.flips;
    if (found) {
        const double apart = first.after + shortest_step(first.after);
        found = apart < end && switches_find(stepper->switches, stepper, apart, end, &second);
    }
    stepper->readable = false;
    if (found)
        return first.after + (second.before - first.after) / 2;
    stepper->end.memory[MEMORY_WINDOW_FLIPS] += flips;
    return end;
}

/* A jump at a known time ends the step, which sees only the rates from before it. */
static double end_at_timed_jump(Stepper *stepper, double end)
{
    BranchChange jump;
    if (!switches_find(stepper->timed_jumps, stepper, *stepper->start.time, end, &jump))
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
static bool settle_step(Stepper *stepper, double end, double *next, StepFailure *failure)
{
    const double start = *stepper->start.time, shortest = start + shortest_step(start);
    for (;; stepper->counts.rejections++) {
        const double h = end - start;
        *next = h * SHRINK_AFTER_FAULT;
        const bool sound = step_attempt(stepper, end, failure);
        const bool accurate = sound && stepper->scheme->judge(stepper, h, next);
        if (accurate) {
            const double clear = stepper->switches ? end_before_second_switch(stepper) : end;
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

bool step_adaptively(Stepper *stepper, double limit, StepFailure *failure)
{
    const double start = *stepper->start.time;
    stepper->latest = INFINITY;
    StepCause cause;
    if (progress_is_hopeless(stepper, &cause))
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
    if (!settle_step(stepper, end, &next, failure))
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
