/* What a kernel is to compute. */
#ifndef PENDULA_KERNEL_SPEC_H
#define PENDULA_KERNEL_SPEC_H

#include "expr/graph.h"

typedef struct {
    const Graph *graph;
    const Expr *arguments; /* symbols; the results may use no others */
    size_t argument_count;
    const Expr *results;
    size_t result_count;
} KernelSpec;

#endif
