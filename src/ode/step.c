/* Taking one step, and reading it. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "ode/explicit.h"

static bool fail(StepFailure *failure, StepCause cause, size_t index)
{
    *failure = (StepFailure){cause, index};
    return false;
}

static bool check_end(const Stepper *stepper, StepFailure *failure)
{
    const StepPoint *point = &stepper->end;
    for (size_t i = 0; i < stepper->size; i++)
        if (!isfinite(point->state[i]))
            return fail(failure, STEP_NOT_FINITE, i);
    for (size_t i = 0; i < stepper->pivot_count; i++)
        if (point->results[stepper->size + i] <= 0)
            return fail(failure, STEP_SINGULAR, i);
    for (size_t i = 0; i < stepper->size; i++)
        if (!isfinite(point->results[i]))
            return fail(failure, STEP_NOT_FINITE, i);
    return true;
}

static bool evaluate_end(Stepper *stepper, StepFailure *failure)
{
    stepper->counts.evaluations++;
    kernel_run(stepper->rates, stepper->end.time, stepper->end.results);
    return check_end(stepper, failure);
}

static bool step_explicitly(Stepper *stepper, double time, StepFailure *failure)
{
    stepper->expanded = false;
    stepper->counts.evaluations += stepper->scheme->tableau->stage_count;
    *stepper->start.target = time;
    kernel_run(stepper->explicit_step, stepper->start.target, stepper->end.time);
    bool sound = isfinite(*stepper->end.probe);
    for (size_t i = 0; i < stepper->pivot_count; i++)
        sound &= stepper->end.results[stepper->size + i] > 0;
    return sound || check_end(stepper, failure);
}

bool step_attempt(Stepper *stepper, double time, StepFailure *failure)
{
    const StepPoint *start = &stepper->start, *end = &stepper->end;
    stepper->expanded = false;
    if (!stepper->scheme->advance(stepper, time - *start->time))
        return fail(failure, STEP_NO_SOLUTION, 0);
    /* Kahan's compensated sum keeps rounding from building up over many steps. */
    for (size_t i = 0; i < stepper->size; i++) {
        const double before = start->state[i], change = stepper->end.change[i] + start->carry[i];
        const double after = before + change;
        end->state[i] = after;
        end->carry[i] = change - (after - before);
    }
    *end->time = time < stepper->latest ? time : stepper->latest;
    const bool sound = evaluate_end(stepper, failure);
    *end->time = time;
    return sound;
}

static bool step_on_grid(Stepper *stepper, double limit, StepFailure *failure)
{
    double *memory = stepper->end.memory;
    const double steps = memory[MEMORY_GRID_STEPS] + 1;
    double time = memory[MEMORY_GRID_ORIGIN] + steps * stepper->step;
    /* A limit that differs from the grid by rounding alone leaves no sliver of a step. */
    const double slack = 4 * DBL_EPSILON * fabs(time);
    if (limit >= time - slack)
        memory[MEMORY_GRID_STEPS] = steps;
    if (limit <= time + slack)
        time = limit;
    if (!(time > *stepper->start.time))
        return fail(failure, STEP_UNDERFLOW, 0);
    return stepper->explicit_step ? step_explicitly(stepper, time, failure)
                                  : step_attempt(stepper, time, failure);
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
    if (!evaluate_end(stepper, failure))
        return false;
    for (size_t i = 0; !stepper->pivots_known && i < stepper->pivot_count; i++)
        stepper->first_pivots[i] = stepper->end.results[stepper->size + i];
    stepper->evaluated = stepper->pivots_known = true;
    return true;
}

/* Within a step a NaN spreads to every entry. One Euler step may show where it began. */
static void find_first_fault(Stepper *stepper, StepFailure *failure)
{
    const StepPoint *start = &stepper->start;
    for (size_t i = 0; i < stepper->size; i++)
        stepper->end.state[i] = start->state[i] + step_length(stepper) * start->results[i];
    (void)evaluate_end(stepper, failure);
}

bool stepper_step(Stepper *stepper, double limit, StepFailure *failure)
{
    stepper->readable = false;
    if (!stepper->evaluated && !evaluate_point(stepper, failure))
        return false;
    swap_ends(stepper);
    memcpy(stepper->end.memory, stepper->start.memory, MEMORY_COUNT * sizeof(double));
    stepper->readable = stepper->method->adaptive ? step_adaptively(stepper, limit, failure)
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

void step_expand_hermite(Stepper *stepper, double h)
{
    const size_t size = stepper->size;
    double *coefficients = stepper->coefficients;
    for (size_t i = 0; i < size; i++) {
        const double first = h * stepper->start.results[i], last = h * stepper->end.results[i];
        const double change = stepper->end.change[i];
        coefficients[size + i] = first;
        coefficients[2 * size + i] = 3 * change - 2 * first - last;
        coefficients[3 * size + i] = first + last - 2 * change;
    }
}

StepPolynomial stepper_polynomial(Stepper *stepper)
{
    if (!stepper->readable)
        return (StepPolynomial){stepper->end.state, 0, stepper->size};
    if (!stepper->expanded) {
        memcpy(stepper->coefficients, stepper->start.state, stepper->size * sizeof(double));
        stepper->scheme->expand(stepper, step_length(stepper));
        stepper->expanded = true;
    }
    const size_t degree = stepper->scheme->degree ? stepper->scheme->degree : stepper->order;
    return (StepPolynomial){stepper->coefficients, degree, stepper->size};
}

void stepper_interpolate(Stepper *stepper, double time, double *state)
{
    const size_t size = stepper->size;
    const bool at_end = !stepper->readable || time == *stepper->end.time;
    if (at_end || time == *stepper->start.time) {
        memcpy(state, at_end ? stepper->end.state : stepper->start.state, size * sizeof *state);
        return;
    }
    const StepPolynomial polynomial = stepper_polynomial(stepper);
    const double fraction = (time - *stepper->start.time) / step_length(stepper);
    for (size_t i = 0; i < size; i++)
        state[i] = 0;
    for (size_t k = polynomial.degree + 1; k-- > 0;)
        for (size_t i = 0; i < size; i++)
            state[i] = state[i] * fraction + polynomial.coefficients[k * size + i];
}

void step_failure_describe(const StepFailure *failure, const char *name, Error *error)
{
    const char *subject = name ? name : "the state";
    switch (failure->cause) {
    case STEP_NOT_FINITE:
        error_format(error, ERROR_FAILED, "%s or its rate is no longer finite", subject);
        break;
    case STEP_SINGULAR:
        error_format(error, ERROR_FAILED, "the mass matrix is singular: %s has no inertia here",
                     name ? name : "a coordinate");
        break;
    case STEP_UNDERFLOW:
        error_format(error, ERROR_FAILED,
                     "the solution diverges: %s changes too fast for the smallest step", subject);
        break;
    case STEP_STALLED:
        error_format(error, ERROR_FAILED,
                     "%s changes so fast that the steps stay too short to get anywhere; the motion "
                     "diverges, or is stiff and needs the method gauss4, or is very fast and needs "
                     "a smaller unit of time",
                     subject);
        break;
    case STEP_CHATTER:
        error_format(error, ERROR_FAILED,
                     "a force chatters: a sign(), if() or other jump switches back and forth "
                     "without end; smooth it with tanh(), or use a friction statement");
        break;
    case STEP_NO_SOLUTION:
        error_format(error, ERROR_FAILED,
                     "Newton's method does not converge in the implicit step; try a smaller one");
        break;
    }
}
