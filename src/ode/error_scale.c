#include "ode/error_scale.h"

#include <math.h>

#include "kernel/rounding.h"

/* The common scale follows a small motion down to here, which is clear of noise in most rates. */
#define SMALLEST_COMMON 1e-3
/* A motion that dies away, or grows out of nothing, is not followed below this. */
#define NEGLIGIBLE 1e-40

/* Within a step noise spreads from entry to entry, and fades like the terms of a series. */
enum { MAX_SPREADS = 6 };

bool scales_prepare(Stepper *stepper, Error *error)
{
    const size_t count = program_slot_count(kernel_program(stepper->rates));
    stepper->scales = ARENA_NEW(&stepper->arena, double, stepper->size);
    stepper->rounded = ARENA_NEW(&stepper->arena, Rounded, count);
    return !stepper->arena.failed || error_no_memory(error);
}

double scale_common(const Stepper *stepper)
{
    double largest = SMALLEST_COMMON;
    for (size_t i = 0; i < stepper->size; i++)
        if (fabs(stepper->start.state[i]) > largest)
            largest = fabs(stepper->start.state[i]);
    return largest < 1 ? largest : 1;
}

static bool is_faint(const Stepper *stepper, size_t index)
{
    const double size = fabs(stepper->start.state[index]) + fabs(stepper->end.change[index]);
    return size < SCALE_FAINT && size > NEGLIGIBLE;
}

/* Adds the noise of each rate to its entry. Returns whether doing so again might matter. */
static bool spread_noise(const Stepper *stepper, double h, double common)
{
    const Program *program = kernel_program(stepper->rates);
    Rounded *state = stepper->rounded + 1;
    rounding_run(program, stepper->rounded);
    for (size_t i = 0; i < stepper->size; i++) {
        const double noise = h * stepper->rounded[program->results[i]].magnitude;
        stepper->scales[i] = isfinite(noise) ? fabs(state[i].value) + noise : common;
    }
    bool grew = false, any_below = false;
    for (size_t i = 0; i < stepper->size; i++) {
        grew |= stepper->scales[i] > 2 * state[i].magnitude;
        state[i].magnitude = fmax(state[i].magnitude, stepper->scales[i]);
        any_below |= is_faint(stepper, i) && state[i].magnitude < common;
    }
    return grew && any_below;
}

const double *scales_with_faint(const Stepper *stepper, double h)
{
    size_t first = 0;
    while (first < stepper->size && !is_faint(stepper, first))
        first++;
    if (first == stepper->size)
        return NULL;

    /* The time and the state are rounded anew at each stage, but the held values are not. */
    const double *arguments = stepper->start.time, common = scale_common(stepper);
    for (size_t i = 0; i < 1 + stepper->size + stepper->held_count; i++)
        stepper->rounded[i] = (Rounded){arguments[i], i <= stepper->size ? fabs(arguments[i]) : 0};
    for (int spreads = 1; spreads <= MAX_SPREADS; spreads++)
        if (!spread_noise(stepper, h / spreads, common))
            break;
    for (size_t i = 0; i < stepper->size; i++) {
        const double own = stepper->rounded[1 + i].magnitude + fabs(stepper->end.change[i]);
        stepper->scales[i] = is_faint(stepper, i) ? fmin(own, common) : common;
    }
    return stepper->scales;
}
