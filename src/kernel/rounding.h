/* Running error analysis (Higham, Accuracy and Stability of Numerical Algorithms, 3.3): how large
 * the rounding errors in a program's values may be. */
#ifndef PENDULA_KERNEL_ROUNDING_H
#define PENDULA_KERNEL_ROUNDING_H

#include <float.h>
#include <math.h>

#include "kernel/program.h"

typedef struct {
    double value, error;
} Rounded;

/* A value that has just been rounded, and has `carried` from its operands besides. */
static inline Rounded rounding_of(double value, double carried)
{
    return (Rounded){value, carried + DBL_EPSILON * fabs(value)};
}

/* For the operations that rounding_apply does not do in line. */
Rounded rounding_apply_function(Op op, Rounded a, Rounded b, Rounded c);

static inline Rounded rounding_apply(const Operation *operation, const Rounded *slots)
{
    const Op op = operation->op;
    const Rounded a = slots[operation->operand[0]], b = slots[operation->operand[1]];
    if (op == OP_MUL)
        return rounding_of(a.value * b.value, fabs(a.value) * b.error + fabs(b.value) * a.error);
    if (op == OP_ADD || op == OP_SUB)
        return rounding_of(op == OP_ADD ? a.value + b.value : a.value - b.value, a.error + b.error);
    if (op == OP_NEG)
        return (Rounded){-a.value, a.error};
    return rounding_apply_function(op, a, b, slots[operation->operand[2]]);
}

/* `slots` has room for all of the program's, and starts with the arguments. */
void rounding_run(const Program *program, Rounded *slots);

#endif
