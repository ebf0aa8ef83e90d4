#include "ode/adaptive.h"

#include <float.h>
#include <math.h>

#include "ode/accuracy.h"
#include "ode/error_scale.h"
#include "ode/pivots.h"
#include "ode/short_start.h"
#include "ode/stall.h"
#include "ode/trial.h"

#define SHRINK_AFTER_FAULT 0.25
/* In a step near the shortest, sound motion changes by less than this share; at a pole, by more. */
#define SLIGHT_CHANGE 1e-6
#define NEAR_SHORTEST 64.0
/* An entry may start from nothing at a change of branch. This many shortest steps let it grow. */
#define ONSET_STEPS 1e9

/* Off centre, since a force may vanish at the centre of a bump as well as at its edges. */
#define FIRST_SAMPLE 0.3819660112501051
#define SECOND_SAMPLE 0.7071067811865476
/* A piece narrower than this share of its step is a passing event, and no part of a chatter. */
#define NARROW_PIECE 1e-3

/* A step ends at this many changes of branch, even if none of them matters. */
enum { MAX_CHANGES = 16 };

bool adaptive_prepare(Stepper *stepper, const Problem *problem, Error *error)
{
    Arena *arena = &stepper->arena;
    const KernelSpec rates = problem_spec(problem, arena);
    stepper->scales = ARENA_NEW(arena, double, stepper->size);
    stepper->sample = ARENA_NEW(arena, double, stepper->size + stepper->result_count);
    if (arena->failed)
        return error_no_memory(error);
    return branches_build(&stepper->timed_jumps, &rates, BRANCHES_TIMED, error) &&
           branches_build(&stepper->branches, &rates, BRANCHES_OTHERS, error);
}

static double shortest_step(double time)
{
    const double resolution = 4 * DBL_EPSILON * fabs(time);
    return resolution > MIN_STEP_LENGTH ? resolution : MIN_STEP_LENGTH;
}

static double relative_to_state(const Stepper *stepper, const double *values, size_t index)
{
    const double size =
        fmax(stepper->history.largest_state[index], fabs(stepper->start.state[index]));
    return size > 0 ? fabs(values[index]) / size : 0;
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
    size_t pivot;
    if (cause != STEP_CHATTER && pivots_blame(stepper, &pivot))
        *failure = (StepFailure){STEP_SINGULAR, pivot};
    return false;
}

/* Whether the step's polynomial obeys the rates at a fraction that stands for `share` of it. */
static bool follows_rates_at(Stepper *stepper, double s, double share)
{
    const EventStep step = trial_dense_output(stepper);
    const double h = step.end - step.start;
    double *slopes = stepper->sample, *rates = slopes + step.size;
    for (size_t i = 0; i < step.size; i++) {
        double slope = 0;
        for (size_t k = step.degree; k > 0; k--)
            slope = slope * s + (double)k * step.coefficients[k * step.size + i];
        slopes[i] = slope / h;
    }
    event_step_state(&step, s, stage_state(stepper));
    stepper->stage[0] = fmin(event_step_time(&step, s), stepper->latest);
    stepper->counts.evaluations++;
    kernel_run(stepper->rates, stepper->stage, rates);
    return defect_judge(stepper, slopes, rates, share * h) != DEFECT_LARGE;
}

static bool follows_rates(Stepper *stepper, double from, double to, double weight)
{
    const double width = to - from;
    return follows_rates_at(stepper, from + FIRST_SAMPLE * width, weight * width) &&
           follows_rates_at(stepper, from + SECOND_SAMPLE * width, weight * width);
}

static EventStep start_branches(Stepper *stepper, Branches *branches, double end)
{
    const EventStep step =
        branches_read_state(branches)
            ? trial_dense_output(stepper)
            : (EventStep){.held = stepper->start.state, .start = *stepper->start.time, .end = end};
    branches_start(branches, &step);
    return step;
}

/* An error estimate knows only the branches that the method happened to sample. So each piece of a
 * step that changes branch is checked. This returns the change that bounds the first piece that the
 * step does not follow, or else the end. */
static double end_of_followed_pieces(Stepper *stepper, bool *flips)
{
    const EventStep step = start_branches(stepper, stepper->branches, *stepper->end.time);
    BranchChange change;
    if (!branches_next(stepper->branches, &change)) {
        /* A stage that only the dense output has may fall on another branch, and bend it away. */
        const bool is_bent = step.degree && stepper->scheme->stage_count &&
                             !follows_rates_at(stepper, FIRST_SAMPLE, 1 / DEFECT_ALLOWANCE);
        return is_bent ? event_step_time(&step, FIRST_SAMPLE) : step.end;
    }
    stepper->history.last_change = step.start;
    *flips = change.flips;
    if (!follows_rates(stepper, 0, change.position, 1))
        return event_step_time(&step, change.position);
    for (int count = 1; change.position < 1; count++) {
        const double from = change.position;
        const bool was_steep = change.is_steep,
                   is_inner = branches_next(stepper->branches, &change);
        if (!is_inner)
            change.position = 1;
        else if (was_steep && change.is_steep)
            return event_step_time(&step, (from + change.position) / 2);
        /* The allowance would let steps ride a chatter, which must shrink them to be noticed. */
        const double weight =
            is_inner && change.position - from > NARROW_PIECE ? DEFECT_ALLOWANCE : 1;
        if (count == MAX_CHANGES || !follows_rates(stepper, from, change.position, weight))
            return event_step_time(&step, from);
    }
    return step.end;
}

/* A jump at a known time ends the step, which sees only the rates from before it. */
static double end_at_timed_jump(Stepper *stepper, double end)
{
    double before, after;
    (void)start_branches(stepper, stepper->timed_jumps, end);
    if (!branches_first_instant(stepper->timed_jumps, &before, &after))
        return end;
    stepper->latest = before;
    return after;
}

static bool is_at_pole(const Stepper *stepper)
{
    const double start = *stepper->start.time;
    if (start - stepper->history.last_change <= ONSET_STEPS * shortest_step(start))
        return false;
    const size_t largest = largest_entry(stepper, stepper->end.change);
    return relative_to_state(stepper, stepper->end.change, largest) > SLIGHT_CHANGE;
}

/* Tries shorter and shorter steps, the first to `end`, until one is good or the shortest. */
static bool try_until_accepted(Stepper *stepper, double end, double *next, StepFailure *failure)
{
    const double start = *stepper->start.time, shortest = start + shortest_step(start);
    for (;; stepper->counts.rejections++) {
        const double h = end - start;
        *next = h * SHRINK_AFTER_FAULT;
        const bool sound = trial_step(stepper, end, failure);
        const bool accurate = sound && stepper->scheme->judge(stepper, h, next);
        if (!accurate && end > shortest) {
            end = fmax(fmin(start + *next, nextafter(end, start)), shortest);
            continue;
        }
        size_t pivot;
        if (!sound)
            return pivots_blame(stepper, &pivot) ? step_fail(failure, STEP_SINGULAR, pivot) : false;
        bool flips = false;
        const double followed = stepper->branches ? end_of_followed_pieces(stepper, &flips) : end;
        if (end <= shortest || followed >= end - shortest_step(end)) {
            stepper->end.memory[MEMORY_WINDOW_FLIPS] += flips;
            break;
        }
        end = fmax(followed, shortest);
    }
    if (end - start <= NEAR_SHORTEST * shortest_step(start) && is_at_pole(stepper))
        return give_up(stepper, STEP_UNDERFLOW, failure);
    return true;
}

static void remember_step(Stepper *stepper)
{
    double *largest = stepper->history.largest_state;
    for (size_t i = 0; i < stepper->size; i++) {
        const double size = fabs(stepper->start.state[i]);
        largest[i] = size > largest[i] ? size : largest[i];
    }
    if (*stepper->end.time > stepper->latest)
        stepper->history.last_change = *stepper->end.time;
    pivots_follow(stepper);
}

bool adaptive_step(Stepper *stepper, double limit, StepFailure *failure)
{
    const double start = *stepper->start.time;
    stepper->latest = INFINITY;
    if (stepper->history.longest_step == 0)
        stepper->history.last_change = start;
    StepCause cause;
    if (stall_detect(stepper, &cause))
        return give_up(stepper, cause, failure);
    const bool is_short = stepper->starts_short && stepper->start.memory[MEMORY_NEXT_STEP] == 0;
    stepper->scheme = is_short ? &scheme_short_start : stepper->method->scheme;
    double h = stepper->scheme->propose(stepper);
    if (isnan(h)) {
        stepper->scheme = stepper->scheme->fallback->scheme;
        h = stepper->scheme->propose(stepper);
    }
    h = h < shortest_step(start) ? shortest_step(start) : h;
    h = h > step_limit(start) ? step_limit(start) : h;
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
    remember_step(stepper);
    stepper->evaluated = *stepper->end.time <= stepper->latest;
    return true;
}
