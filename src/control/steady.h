/* Whether a kernel's results change while its arguments move at constant rates. */
#ifndef PENDULA_CONTROL_STEADY_H
#define PENDULA_CONTROL_STEADY_H

#include "base/arena.h"
#include "kernel/kernel.h"

typedef enum {
    TREND_CONSTANT,
    TREND_LINEAR,
    TREND_WAVY, /* a smooth function of sines, which a few samples can show to be constant */
    TREND_UNKNOWN
} Trend;

/* The trend of each result, or NULL without memory. `frequency` is that of the fastest sine. */
Trend *steady_trends(Arena *arena, const Kernel *kernel, const double *arguments,
                     const double *rates, double *frequency);

#endif
