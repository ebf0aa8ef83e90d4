/* Exact derivatives of a system's expressions, as sparse matrices of expressions. */
#ifndef PENDULA_SIM_JACOBIAN_H
#define PENDULA_SIM_JACOBIAN_H

#include "sim/system.h"

typedef struct {
    size_t row, column;
} JacobianEntry;

/* The entries that are on the diagonal or not always zero, column by column. */
typedef struct {
    JacobianEntry *entries;
    Expr *values;
    size_t count;
} Jacobian;

/* Differentiates functions, such as the rates, by the system's variables. The result lives as long
 * as the system. */
bool system_jacobian(System *system, const Expr *functions, size_t count, Jacobian *jacobian,
                     Error *error);

#endif
