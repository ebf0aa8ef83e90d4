#include "ode/error_scale.h"

#include <math.h>

/* Within a step noise spreads from entry to entry, and fades like the terms of a series. */
enum { MAX_SPREADS = 6 };

double scale_common(const Stepper *stepper)
{
    double largest = SCALE_TINY;
    for (size_t i = 0; i < stepper->size; i++)
        if (fabs(stepper->start.state[i]) > largest)
            largest = fabs(stepper->start.state[i]);
    return largest < 1 ? largest : 1;
}

double scale_fastest_rate(const Stepper *stepper)
{
    double fastest = 1;
    for (size_t i = 0; i < stepper->size; i++) {
        const double size = fabs(stepper->start.state[i]);
        const double rate = fabs(stepper->start.results[i]) / (size > 1 ? size : 1);
        fastest = rate > fastest ? rate : fastest;
    }
    return fastest;
}

static bool is_tiny(const Stepper *stepper, size_t index)
{
    const double size = fabs(stepper->start.state[index]) + fabs(stepper->end.change[index]);
    return size < SCALE_TINY && size > SCALE_NEGLIGIBLE;
}

/* The size of the terms that a value was made of: far more than its own where they cancelled. */
static double magnitude(Rounded number)
{
    return number.error / DBL_EPSILON;
}

/* The time and the state are rounded anew at each stage, but the held values are not. */
static void place(const Stepper *stepper, double time, const double *state)
{
    stepper->rounded[0] = rounding_of(time, 0);
    for (size_t i = 0; i < stepper->size; i++)
        stepper->rounded[1 + i] = rounding_of(state[i], 0);
    for (size_t i = 0; i < stepper->held_count; i++)
        stepper->rounded[1 + stepper->size + i] = (Rounded){stepper->start.held[i], 0};
}

/* Adds the noise of each rate to its entry. Returns whether doing so again might matter. */
static bool spread_noise(const Stepper *stepper, double h, double common)
{
    const Program *program = kernel_program(stepper->rates);
    Rounded *slots = stepper->rounded, *state = slots + 1;
    rounding_run(program, slots);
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
    /* The noise of amended rates is not known, so no entry can be held to its own small scale. */
    if (first == stepper->size || kernel_is_amended(stepper->rates))
        return NULL;

    const double common = scale_common(stepper);
    place(stepper, *stepper->start.time, stepper->start.state);
    for (int spreads = 1; spreads <= MAX_SPREADS; spreads++)
        if (!spread_noise(stepper, h / spreads, common))
            break;
    for (size_t i = 0; i < stepper->size; i++) {
        const double own = magnitude(stepper->rounded[1 + i]) + fabs(stepper->end.change[i]);
        stepper->scales[i] = is_tiny(stepper, i) ? fmin(own, common) : common;
    }
    return stepper->scales;
}

static double noise_of(const Stepper *stepper, size_t index)
{
    const double noise = stepper->rounded[kernel_program(stepper->rates)->results[index]].error;
    return isfinite(noise) ? noise : 0;
}

const double *rate_noise_at(const Stepper *stepper, double time, const double *state)
{
    place(stepper, time, state);
    rounding_run(kernel_program(stepper->rates), stepper->rounded);
    for (size_t i = 0; i < stepper->size; i++)
        stepper->noise[i] = noise_of(stepper, i);
    return stepper->noise;
}

/* The noise at the start cannot be avoided. Of the middle and the end the lesser counts, so that a
 * step that lands on a noisy spot is tried again. Within the step, noise in a velocity reaches its
 * coordinate's rate too. */
const double *rate_noise_in_step(const Stepper *stepper)
{
    const double end = fmin(*stepper->end.time, stepper->latest);
    (void)rate_noise_at(stepper, end, stepper->end.state);
    stepper->rounded[0] = rounding_of((*stepper->start.time + end) / 2, 0);
    for (size_t i = 0; i < stepper->size; i++)
        stepper->rounded[1 + i] =
            rounding_of(stepper->start.state[i] + stepper->end.change[i] / 2, 0);
    rounding_run(kernel_program(stepper->rates), stepper->rounded);
    for (size_t i = 0; i < stepper->size; i++)
        stepper->noise[i] = fmin(stepper->noise[i], noise_of(stepper, i));
    place(stepper, *stepper->start.time, stepper->start.state);
    for (size_t pass = 0; pass < 2; pass++) {
        rounding_run(kernel_program(stepper->rates), stepper->rounded);
        for (size_t i = 0; i < stepper->size; i++)
            stepper->noise[i] = fmax(stepper->noise[i], noise_of(stepper, i));
        for (size_t i = 0; i < stepper->size; i++)
            stepper->rounded[1 + i].error += (end - *stepper->start.time) * stepper->noise[i];
    }
    return stepper->noise;
}

static double larger(double a, double b)
{
    return a > b ? a : b;
}

/* Each dearer allowance is worked out only if the cheaper ones fall short. */
Defect defect_judge(const Stepper *stepper, const double *slopes, const double *rates,
                    double length)
{
    const double h = *stepper->end.time - *stepper->start.time;
    const double tolerance = DEFECT_ALLOWANCE * larger(DBL_EPSILON, stepper->tolerance);
    /* A late time is known only roughly, and so is any force that depends on it. */
    const double usual = 8 * DBL_EPSILON * fabs(*stepper->end.time) + USUAL_NOISE * length;
    const double *scales = NULL, *noise = NULL;
    for (size_t i = 0; i < stepper->size; i++) {
        const double size = larger(fabs(stepper->start.state[i]), fabs(stepper->end.change[i]));
        const double excess = length * fabs(rates[i] - slopes[i]) -
                              usual * (fabs(slopes[i]) + fabs(stepper->start.results[i]));
        if (excess <= tolerance * size)
            continue;
        if (!scales && is_tiny(stepper, i))
            scales = scales_with_tiny(stepper, h);
        const double least = scales     ? scales[i]
                             : size > 0 ? scale_common(stepper)
                                        : SCALE_NEGLIGIBLE;
        if (excess <= tolerance * least)
            continue;
        noise = noise ? noise : rate_noise_in_step(stepper);
        if (!(excess <= DEFECT_ALLOWANCE * length * noise[i]))
            return DEFECT_LARGE;
    }
    return noise ? DEFECT_NOISE : DEFECT_SMALL;
}
