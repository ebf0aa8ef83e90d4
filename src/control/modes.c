#include "control/modes.h"

#include <math.h>
#include <stdlib.h>

/* Beside a mode's largest entry, one this small is rounding. */
#define NEGLIGIBLE 1e-10

static double magnitude(Complex value)
{
    return hypot(value.real, value.imaginary);
}

static double unless_negligible(double value)
{
    return fabs(value) < NEGLIGIBLE ? 0 : value;
}

static void normalise(const Complex *vector, size_t count, Complex *shape)
{
    Complex unit = {0, 0};
    for (size_t i = 0; i < count; i++)
        if (magnitude(vector[i]) > (1 + NEGLIGIBLE) * magnitude(unit))
            unit = vector[i];
    double square = unit.real * unit.real + unit.imaginary * unit.imaginary;
    /* The vector has length 1, so a mode of the first-order states alone keeps a shape of zeros. */
    for (size_t i = 0; magnitude(unit) > NEGLIGIBLE && i < count; i++) {
        Complex entry = vector[i];
        shape[i].real =
            unless_negligible((entry.real * unit.real + entry.imaginary * unit.imaginary) / square);
        shape[i].imaginary =
            unless_negligible((entry.imaginary * unit.real - entry.real * unit.imaginary) / square);
    }
}

static int compare_frequencies(const void *left, const void *right)
{
    const NaturalMode *a = left, *b = right;
    return (a->frequency > b->frequency) - (a->frequency < b->frequency);
}

NaturalMode *natural_modes(Arena *arena, const Spectrum *spectrum, size_t coordinate_count,
                           size_t *count)
{
    NaturalMode *modes = ARENA_NEW(arena, NaturalMode, spectrum->count);
    Complex *shapes = ARENA_NEW(arena, Complex, (spectrum->count * coordinate_count));
    if (!modes || !shapes)
        return NULL;
    *count = 0;
    for (size_t i = 0; i < spectrum->count; i++) {
        Complex value = spectrum->values[i];
        if (value.imaginary <= 0)
            continue;
        NaturalMode *mode = &modes[(*count)++];
        *mode = (NaturalMode){magnitude(value), unless_negligible(-value.real / magnitude(value)),
                              shapes + i * coordinate_count};
        normalise(spectrum->vectors + i * spectrum->count, coordinate_count, mode->shape);
    }
    qsort(modes, *count, sizeof *modes, compare_frequencies);
    return modes;
}
