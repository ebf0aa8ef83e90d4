/* Seeded random expressions in a few parameters, so that expr_evaluate can give their values. */
#ifndef PENDULA_TESTS_EXPR_SAMPLE_H
#define PENDULA_TESTS_EXPR_SAMPLE_H

#include "expr/graph.h"

enum { SAMPLE_SYMBOLS = 3 };

Expr sample_symbol(Graph *graph, size_t index);

/* Uses any of the operations listed, each kept within its domain. */
Expr sample_expression(Graph *graph, uint64_t *seed, const Op *ops, size_t op_count, int depth);

/* Uses every operation. */
Expr sample_any_expression(Graph *graph, uint64_t *seed, int depth);

void sample_point(uint64_t *seed, double point[SAMPLE_SYMBOLS]);

#endif
