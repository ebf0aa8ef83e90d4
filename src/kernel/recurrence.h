/* The rule that takes the Taylor coefficients of expressions from one order to the next.
 *
 * Coefficient k of any operation is linear in its operands' coefficients k, plus a sum of products
 * of lower ones: the sum over 0 < j < k of left[j] right[k - j]. Those sums are left to the caller,
 * who can do them all side by side. What remains is one straight-line kernel for every k > 0. */
#ifndef PENDULA_KERNEL_RECURRENCE_H
#define PENDULA_KERNEL_RECURRENCE_H

#include "base/arena.h"
#include "kernel/kernel.h"

/* y' = rates(time, y). Any other symbol is constant. */
typedef struct {
    Expr time;
    const Expr *state, *rates;
    size_t size;
} SeriesSpec;

/* The kernel's first arguments. */
enum { ORDER_K, ORDER_INVERSE, ORDER_NEXT_INVERSE, ORDER_IS_FIRST, ORDER_ARGUMENTS };

/* Sums come in whole groups of this many. */
enum { RECURRENCE_GROUP = 4 };

/* Arguments: the above; the state's coefficients k; the seeds' values; the sums.
 * Results: each sum's left[k]; each right[k]; the state's coefficients k + 1. */
typedef struct {
    Kernel *kernel;
    size_t sum_count;
    const Expr *seeds; /* expressions whose values, the coefficients 0, the rule needs */
    size_t seed_count;
} Recurrence;

/* Adds the seeds to `graph`, and their list to `arena`. */
bool recurrence_build(Recurrence *recurrence, Graph *graph, const SeriesSpec *spec, Arena *arena,
                      Error *error);

#endif
