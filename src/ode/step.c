/* Taking one step, and reading it. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "ode/adaptive.h"
#include "ode/stepper.h"
#include "ode/trial.h"

static bool step_explicitly(Stepper *stepper, double time, StepFailure *failure)
{
    stepper->expanded = false;
    stepper->counts.evaluations += stepper->method->tableau->stage_count;
    *stepper->start.target = time;
    kernel_run(stepper->explicit_step, stepper->start.target, stepper->end.time);
    bool sound = isfinite(*stepper->end.probe);
    for (size_t i = 0; i < stepper->pivot_count; i++)
        sound &= stepper->end.results[stepper->size + i] > 0;
    return sound || trial_check_end(stepper, failure);
}

static bool step_on_grid(Stepper *stepper, double limit, StepFailure *failure)
{
    double *memory = stepper->end.memory;
    const double steps = memory[MEMORY_GRID_STEPS] + 1;
    double time = memory[MEMORY_GRID_ORIGIN] + steps * stepper->step;
    /* A limit that differs from the grid by rounding alone leaves no sliver of a step. */
    const double rounding = 4 * DBL_EPSILON * fabs(time);
    if (limit >= time - rounding)
        memory[MEMORY_GRID_STEPS] = steps;
    if (limit <= time + rounding)
        time = limit;
    if (!(time > *stepper->start.time))
        return step_fail(failure, STEP_UNDERFLOW, 0);
    return stepper->explicit_step ? step_explicitly(stepper, time, failure)
                                  : trial_step(stepper, time, failure);
}

static double step_length(const Stepper *stepper)
{
    return *stepper->end.time - *stepper->start.time;
}

static void swap_ends(Stepper *stepper)
{
    const StepPoint start = stepper->start;
    stepper->start = stepper->end;
    stepper->end = start;
}

static bool evaluate_point(Stepper *stepper, StepFailure *failure)
{
    stepper->evaluated = trial_evaluate_end(stepper, failure);
    return stepper->evaluated;
}

/* Within a step a NaN spreads to every entry. One Euler step may show where it began. */
static void find_first_fault(Stepper *stepper, StepFailure *failure)
{
    const StepPoint *start = &stepper->start;
    for (size_t i = 0; i < stepper->size; i++)
        stepper->end.state[i] = start->state[i] + step_length(stepper) * start->results[i];
    (void)trial_evaluate_end(stepper, failure);
}

bool stepper_step(Stepper *stepper, double limit, StepFailure *failure)
{
    stepper->readable = false;
    if (!stepper->evaluated && !evaluate_point(stepper, failure))
        return false;
    swap_ends(stepper);
    memcpy(stepper->end.memory, stepper->start.memory, MEMORY_COUNT * sizeof(double));
    stepper->readable = stepper->method->adaptive ? adaptive_step(stepper, limit, failure)
                                                  : step_on_grid(stepper, limit, failure);
    if (stepper->readable) {
        stepper->counts.steps++;
        return true;
    }
    if (failure->cause == STEP_NOT_FINITE)
        find_first_fault(stepper, failure);
    swap_ends(stepper);
    return false;
}

EventStep stepper_dense_output(Stepper *stepper)
{
    const StepPoint *at = &stepper->end;
    if (stepper->readable)
        return trial_dense_output(stepper);
    return (EventStep){at->state, 0, stepper->size, at->held, *at->time, *at->time, at->state};
}

/* The ends are read without the polynomial, which may cost evaluations. */
void stepper_interpolate(Stepper *stepper, double time, double *state)
{
    const bool at_end = !stepper->readable || time == *stepper->end.time;
    if (at_end || time == *stepper->start.time) {
        memcpy(state, (at_end ? stepper->end : stepper->start).state,
               stepper->size * sizeof *state);
        return;
    }
    const EventStep step = trial_dense_output(stepper);
    event_step_state(&step, (time - step.start) / (step.end - step.start), state);
}
