/* Pulling a point of a model along its constraints: damped Gauss-Newton steps in the metric of the
 * mass, each followed by a projection. The solves are sparse, so it suits long chains. */
#ifndef PENDULA_STATICS_LINKAGE_H
#define PENDULA_STATICS_LINKAGE_H

#include "sim/setup.h"

enum { LINKAGE_MISSES = 3 };

typedef struct Linkage Linkage;

/* The `misses` are to be made small together. They are in `graph`, a fork of the model's that is
 * not kept, and may use parameters, columns and `extra_count` SYMBOL_AUXILIARY values. */
Linkage *linkage_create(const Setup *setup, Graph *graph, const Expr misses[LINKAGE_MISSES],
                        size_t extra_count, Error *error);
void linkage_destroy(Linkage *linkage);

double *linkage_extras(Linkage *linkage);

/* Starts from `row`, and gives the best coordinates found on the constraints and within the
 * contacts. Constraints on the velocities hold along the way, so a wheel rolls there. */
void linkage_pull(Linkage *linkage, const double *row, double *coordinates);

#endif
