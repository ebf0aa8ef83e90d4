/* Functions of a system's point, with their exact derivatives by the state, the unknowns and the
 * time, in that order. */
#ifndef PENDULA_FIT_GRADIENTS_H
#define PENDULA_FIT_GRADIENTS_H

#include "fit/unknowns.h"
#include "sim/jacobian.h"

enum { BY_STATE = 1, BY_UNKNOWNS = 2, BY_TIME = 4 };

/* What the gradients of one fit share. */
typedef struct {
    const Unknowns *unknowns;
    const KernelCompiler *compiler;
} GradientOptions;

/* Zeroed, it is not built yet. */
typedef struct {
    Arena arena;
    Kernel *kernel;
    size_t count;           /* of functions */
    size_t size, width;     /* of the state, and of that with the unknowns */
    JacobianEntry *entries; /* those that are not always zero; the column `width` is the time */
    size_t entry_count;
    double *values, *slopes; /* of the last run: for each function, and for each entry */
} Gradients;

/* The system's free parameters are those that vary. `by` is a set of the flags above. Free the
 * gradients even if this fails. */
bool gradients_build(Gradients *gradients, System *system, const Expr *functions, size_t count,
                     unsigned by, const GradientOptions *options, Error *error);
void gradients_free(Gradients *gradients);

static inline void gradients_run(Gradients *gradients, const double *point)
{
    kernel_run(gradients->kernel, point, gradients->values);
}

bool gradients_is_constant(const Gradients *gradients, size_t entry);

/* The chain rule, with matrices whose rows have `width` entries. `tangent` has a row for each entry
 * of the state, `delay` is the time's row, and `result` gets a row for each function. A NULL
 * `tangent` is the identity, and a NULL `delay` is zero. */
void gradients_chain(const Gradients *gradients, const double *tangent, const double *delay,
                     double *result);

/* A function's rate of change in time, given the state's. */
double gradients_rate(const Gradients *gradients, size_t function, const double *rates);

#endif
