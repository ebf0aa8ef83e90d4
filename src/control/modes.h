/* The ways in which a linear mechanism oscillates. */
#ifndef PENDULA_CONTROL_MODES_H
#define PENDULA_CONTROL_MODES_H

#include "control/spectrum.h"

typedef struct {
    double frequency; /* the natural one, in rad/s: the eigenvalue's magnitude */
    double damping_ratio;
    Complex *shape; /* for each coordinate; the largest is 1 */
} NaturalMode;

/* One for each pair of complex eigenvalues, the slowest first. `coordinates` gives each
 * coordinate in terms of the linear system's state. NULL without memory. */
NaturalMode *natural_modes(Arena *arena, const Spectrum *spectrum, Matrix coordinates,
                           size_t *count);

#endif
