/* The search among a transfer's local minima, on a coarse mesh.
 *
 * It relaxes seeded guesses in rounds. A round knows only what earlier rounds found, and effort is
 * counted in iterations, so the result depends on neither the threads nor the clock. */
#ifndef PENDULA_PLAN_SEARCH_H
#define PENDULA_PLAN_SEARCH_H

#include "plan/relaxation.h"

enum { MAX_MINIMA = 8 };

/* The share of the progress that the search stands for. */
#define SEARCH_SHARE 0.8

typedef struct {
    Trajectory trajectory;
    double doubt; /* by how much a finer mesh may yet lower the cost */
} Minimum;

typedef struct {
    Minimum minima[MAX_MINIMA]; /* the cheapest first */
    size_t minimum_count;
    size_t tried, solved, stuck;
    double least_coarse_cost; /* of those that were solved */
    Trajectory nearest_miss;  /* it has no segments unless there is one */
    Relaxed miss;
} Findings;

/* With a `guess`, that is the only start. The meshes are `fineness` times as fine as usual. */
bool search_minima(Arena *arena, Transfer *transfer, const Dataset *guess, double fineness,
                   Findings *findings, Error *error);

#endif
