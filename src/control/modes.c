#include "control/modes.h"

#include <math.h>
#include <stdlib.h>

/* Of the terms that make an entry of a shape, this share is rounding. */
#define NEGLIGIBLE 1e-10

static double unless_negligible(double value, double size)
{
    return fabs(value) < NEGLIGIBLE * size ? 0 : value;
}

static void find_shape(Matrix coordinates, const Complex *vector, Complex *shape)
{
    for (size_t i = 0; i < coordinates.rows; i++) {
        double size = 0;
        for (size_t j = 0; j < coordinates.columns; j++) {
            shape[i].real += MATRIX_AT(coordinates, i, j) * vector[j].real;
            shape[i].imaginary += MATRIX_AT(coordinates, i, j) * vector[j].imaginary;
            size += fabs(MATRIX_AT(coordinates, i, j)) * complex_magnitude(vector[j]);
        }
        if (unless_negligible(complex_magnitude(shape[i]), size) == 0)
            shape[i] = (Complex){0, 0};
    }
}

/* A mode of the first-order states alone keeps a shape of zeros. */
static void normalise(Complex *shape, size_t count)
{
    Complex unit = {0, 0};
    for (size_t i = 0; i < count; i++)
        if (complex_magnitude(shape[i]) > (1 + NEGLIGIBLE) * complex_magnitude(unit))
            unit = shape[i];
    for (size_t i = 0; complex_magnitude(unit) > 0 && i < count; i++) {
        const Complex entry = complex_quotient(shape[i], unit);
        shape[i].real = unless_negligible(entry.real, complex_magnitude(entry)) + 0.0;
        shape[i].imaginary = unless_negligible(entry.imaginary, complex_magnitude(entry)) + 0.0;
    }
}

static int compare_frequencies(const void *left, const void *right)
{
    const NaturalMode *a = left, *b = right;
    return (a->frequency > b->frequency) - (a->frequency < b->frequency);
}

NaturalMode *natural_modes(Arena *arena, const Spectrum *spectrum, Matrix coordinates,
                           size_t *count)
{
    const size_t coordinate_count = coordinates.rows;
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
        const double frequency = complex_magnitude(value);
        *mode = (NaturalMode){frequency, 0 - value.real / frequency, shapes + i * coordinate_count};
        find_shape(coordinates, spectrum->vectors + i * spectrum->count, mode->shape);
        normalise(mode->shape, coordinate_count);
    }
    qsort(modes, *count, sizeof *modes, compare_frequencies);
    return modes;
}
