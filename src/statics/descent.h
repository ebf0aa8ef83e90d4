/* The nearest minimum of a cost over a model's coordinates, within its contacts and constraints:
 * damped Newton steps on an augmented Lagrangian. */
#ifndef PENDULA_STATICS_DESCENT_H
#define PENDULA_STATICS_DESCENT_H

#include "sim/setup.h"

typedef struct Descent Descent;

/* Its expressions may use parameters, columns and `extra_count` SYMBOL_AUXILIARY values. */
typedef struct {
    Expr cost;
    const Expr *forces; /* on each coordinate, besides the cost's own; may be NULL */
    size_t extra_count;
    bool fixes_ignored; /* or else a contact may push a coordinate that the cost ignores */
} DescentSpec;

/* `graph` is a fork of the model's, and is not kept. */
Descent *descent_create(const Setup *setup, Graph *graph, DescentSpec spec, Error *error);
void descent_destroy(Descent *descent);

double *descent_extras(Descent *descent);

/* Starts from `row`, at rest, and holds its other columns. Returns whether it reached a minimum.
 * Either way the coordinates are the best that it found within the contacts, or else the row's. */
bool descent_run(Descent *descent, const double *row, double *coordinates);

#endif
