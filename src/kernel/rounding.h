/* Running error analysis: how large the rounding errors in a program's values may be. */
#ifndef PENDULA_KERNEL_ROUNDING_H
#define PENDULA_KERNEL_ROUNDING_H

#include "kernel/program.h"

/* The value's error is about DBL_EPSILON times the magnitude, which is far larger than the value
 * itself where terms have cancelled. The magnitude is not finite at the edge of a domain. */
typedef struct {
    double value, magnitude;
} Rounded;

/* `slots` has room for all of the program's, and starts with the arguments. */
void rounding_run(const Program *program, Rounded *slots);

#endif
