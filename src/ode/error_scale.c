#include "ode/error_scale.h"

#include <math.h>

/* The common scale follows a small motion down to here, which is clear of noise in most rates. */
#define SMALLEST_COMMON 1e-3
/* A motion that dies away, or grows out of nothing, is not followed below this. */
#define NEGLIGIBLE 1e-40
/* About the root of DBL_EPSILON, as usual for a forward difference. */
#define NUDGE 1e-8

/* Within a step noise spreads from entry to entry, and fades like the terms of a series. */
enum { MAX_SPREADS = 6 };

double scale_common(const Stepper *stepper)
{
    double largest = SMALLEST_COMMON;
    for (size_t i = 0; i < stepper->size; i++)
        if (fabs(stepper->start.state[i]) > largest)
            largest = fabs(stepper->start.state[i]);
    return largest < 1 ? largest : 1;
}

static bool is_tiny(const Stepper *stepper, size_t index)
{
    const double size = fabs(stepper->start.state[index]) + fabs(stepper->end.change[index]);
    return size < SCALE_TINY && size > NEGLIGIBLE;
}

/* The size of the terms that a value was made of: far more than its own where they cancelled. */
static double magnitude(Rounded number)
{
    return number.error / DBL_EPSILON;
}

/* Stored traces chose their steps by these rules for products and functions, which differ a little
 * from those of kernel/rounding.h. The error is not finite at the edge of a domain. */
static Rounded apply(const Operation *operation, const Rounded *slots)
{
    const Op op = operation->op;
    const Slot *operand = operation->operand;
    const Rounded a = slots[operand[0]], b = slots[operand[1]];
    if (op == OP_MUL)
        return (Rounded){a.value * b.value, a.error * fabs(b.value) + fabs(a.value) * b.error};
    if (op == OP_ADD || op == OP_SUB || op == OP_NEG)
        return rounding_apply(operation, slots);
    double at[3] = {a.value, b.value, slots[operand[2]].value};
    const double value = op_evaluate(op, at[0], at[1], at[2]);
    double size = fabs(value);
    for (size_t i = 0; i < op_arity(op) && i < 3; i++) {
        at[i] += NUDGE * magnitude(slots[operand[i]]);
        size += fabs(op_evaluate(op, at[0], at[1], at[2]) - value) / NUDGE;
        at[i] = slots[operand[i]].value;
    }
    return (Rounded){value, DBL_EPSILON * size};
}

/* Adds the noise of each rate to its entry. Returns whether doing so again might matter. */
static bool spread_noise(const Stepper *stepper, double h, double common)
{
    const Program *program = kernel_program(stepper->rates);
    Rounded *slots = stepper->rounded, *state = slots + 1;
    for (size_t i = 0; i < program->constant_count; i++)
        slots[program->argument_count + i] = (Rounded){program->constants[i], 0};
    for (size_t i = 0; i < program->operation_count; i++)
        slots[program_slot(program, i)] = apply(&program->operations[i], slots);
    for (size_t i = 0; i < stepper->size; i++) {
        const double noise = h * magnitude(slots[program->results[i]]);
        stepper->scales[i] = isfinite(noise) ? fabs(state[i].value) + noise : common;
    }
    bool grew = false, any_below = false;
    for (size_t i = 0; i < stepper->size; i++) {
        grew |= stepper->scales[i] > 2 * magnitude(state[i]);
        state[i].error = fmax(state[i].error, DBL_EPSILON * stepper->scales[i]);
        any_below |= is_tiny(stepper, i) && magnitude(state[i]) < common;
    }
    return grew && any_below;
}

const double *scales_with_tiny(const Stepper *stepper, double h)
{
    size_t first = 0;
    while (first < stepper->size && !is_tiny(stepper, first))
        first++;
    if (first == stepper->size)
        return NULL;

    /* The time and the state are rounded anew at each stage, but the held values are not. */
    const double *arguments = stepper->start.time, common = scale_common(stepper);
    for (size_t i = 0; i < 1 + stepper->size + stepper->held_count; i++)
        stepper->rounded[i] =
            i <= stepper->size ? rounding_of(arguments[i], 0) : (Rounded){arguments[i], 0};
    for (int spreads = 1; spreads <= MAX_SPREADS; spreads++)
        if (!spread_noise(stepper, h / spreads, common))
            break;
    for (size_t i = 0; i < stepper->size; i++) {
        const double own = magnitude(stepper->rounded[1 + i]) + fabs(stepper->end.change[i]);
        stepper->scales[i] = is_tiny(stepper, i) ? fmin(own, common) : common;
    }
    return stepper->scales;
}
