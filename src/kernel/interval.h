/* Interval arithmetic: bounds on what an operation gives while its operands stay within theirs.
 * Operands outside a function's domain are left out, and bounds with nothing left are NaN. */
#ifndef PENDULA_KERNEL_INTERVAL_H
#define PENDULA_KERNEL_INTERVAL_H

#include "kernel/program.h"

typedef struct {
    double low, high;
} Interval;

/* Of single values it gives exactly what op_evaluate does. */
Interval interval_apply(Op op, Interval a, Interval b, Interval c);

/* `slots` has room for all of the program's, and starts with the arguments. */
void interval_run(const Program *program, Interval *slots);

#endif
