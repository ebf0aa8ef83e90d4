#include "ode/trial.h"

#include <math.h>
#include <string.h>

#include "base/hermite.h"

bool trial_check_end(const Stepper *stepper, StepFailure *failure)
{
    const StepPoint *point = &stepper->end;
    for (size_t i = 0; i < stepper->size; i++)
        if (!isfinite(point->state[i]))
            return step_fail(failure, STEP_NOT_FINITE, i);
    for (size_t i = 0; i < stepper->pivot_count; i++)
        if (point->results[stepper->size + i] <= 0)
            return step_fail(failure, STEP_SINGULAR, i);
    for (size_t i = 0; i < stepper->size; i++)
        if (!isfinite(point->results[i]))
            return step_fail(failure, STEP_NOT_FINITE, i);
    return true;
}

bool trial_evaluate_end(Stepper *stepper, StepFailure *failure)
{
    stepper->counts.evaluations++;
    kernel_run(stepper->rates, stepper->end.time, stepper->end.results);
    return trial_check_end(stepper, failure);
}

bool trial_step(Stepper *stepper, double time, StepFailure *failure)
{
    const StepPoint *start = &stepper->start, *end = &stepper->end;
    stepper->expanded = false;
    if (!stepper->scheme->advance(stepper, time - *start->time))
        return step_fail(failure, STEP_NO_SOLUTION, 0);
    /* Kahan's compensated sum keeps rounding from building up over many steps. */
    for (size_t i = 0; i < stepper->size; i++) {
        const double before = start->state[i], change = stepper->end.change[i] + start->carry[i];
        const double after = before + change;
        end->state[i] = after;
        end->carry[i] = change - (after - before);
    }
    *end->time = time < stepper->latest ? time : stepper->latest;
    const bool sound = trial_evaluate_end(stepper, failure);
    *end->time = time;
    return sound;
}

void trial_expand_hermite(Stepper *stepper, double h)
{
    for (size_t i = 0; i < stepper->size; i++)
        hermite_coefficients(stepper->end.change[i], h * stepper->start.results[i],
                             h * stepper->end.results[i], stepper->coefficients + i, stepper->size);
}

EventStep trial_dense_output(Stepper *stepper)
{
    const StepPoint *start = &stepper->start, *end = &stepper->end;
    if (!stepper->expanded) {
        memcpy(stepper->coefficients, start->state, stepper->size * sizeof(double));
        stepper->scheme->expand(stepper, *end->time - *start->time);
        stepper->expanded = true;
    }
    const size_t degree = stepper->scheme->degree ? stepper->scheme->degree : stepper->order;
    return (EventStep){stepper->coefficients, degree,     stepper->size, end->held,
                       *start->time,          *end->time, end->state};
}
