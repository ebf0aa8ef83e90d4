/* Seeded random expressions that share their parts and use every operation, with no care for
 * domains. Their symbols are parameters, so that expr_evaluate gives their values. */
#ifndef PENDULA_TESTS_RANDOM_GRAPH_H
#define PENDULA_TESTS_RANDOM_GRAPH_H

#include "kernel/kernel.h"

enum { RANDOM_ARGUMENTS = 4, RANDOM_RESULTS = 150 };

typedef struct {
    Graph *graph;
    Expr arguments[RANDOM_ARGUMENTS], results[RANDOM_RESULTS];
} RandomGraph;

/* Destroy the graph when done. */
KernelSpec random_graph_build(RandomGraph *random, uint64_t *seed);
void random_graph_point(uint64_t *seed, double point[RANDOM_ARGUMENTS]);

/* The results must be what expr_evaluate gives: the same bits, or NaN for NaN. */
void random_graph_check(const RandomGraph *random, const double *point, const double *results);

#endif
