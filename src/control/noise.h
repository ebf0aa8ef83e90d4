/* How much of a kernel's results is rounding, by stochastic arithmetic (Vignes, 1993). A running
 * error bound would not do: through a long elimination it grows to swallow true values. */
#ifndef PENDULA_CONTROL_NOISE_H
#define PENDULA_CONTROL_NOISE_H

#include "base/arena.h"
#include "kernel/kernel.h"

/* For each result, a size that its rounding error is well below. NULL without memory. */
double *noise_measure(Arena *arena, const Kernel *kernel, const double *arguments);

#endif
