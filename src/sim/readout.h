/* Expressions of a model worked out from a row of its columns, with no simulation. */
#ifndef PENDULA_SIM_READOUT_H
#define PENDULA_SIM_READOUT_H

#include "sim/columns.h"

typedef struct Readout Readout;

/* `graph` is a fork of the model's, and is not kept. The expressions may use parameters, columns,
 * `extra_count` SYMBOL_AUXILIARY values, and accelerations, which are the base mode's, without
 * contacts and friction. */
Readout *readout_create(const Model *model, Graph *graph, const Expr *exprs, size_t count,
                        size_t extra_count, Error *error);
void readout_destroy(Readout *readout);

/* The arguments, to be filled in. They start as zeros, and keep their values between runs. */
double *readout_row(Readout *readout);
double *readout_extras(Readout *readout);
void readout_set_row(Readout *readout, const double *row);
void readout_set_parameters(Readout *readout, const double *parameters);

/* The values last until the next run. */
const double *readout_run(Readout *readout);

#endif
