/* Many copies of one set-up, stepped side by side with inputs of their own. A copy is no more than
 * its time and its state, which the caller keeps.
 *
 * Under an explicit method a smooth model takes whole steps in blocks. All else goes through one
 * simulation, which starts again for each copy. */
#ifndef PENDULA_SIM_ENSEMBLE_H
#define PENDULA_SIM_ENSEMBLE_H

#include "sim/sim.h"

typedef struct Ensemble Ensemble;

typedef struct {
    const size_t *inputs; /* of the model; the others stay as they are set */
    size_t input_count;
    const size_t *columns;
    size_t column_count;
} EnsemblePorts;

/* Each array has a row for each copy. */
typedef struct {
    size_t count;
    double *points; /* the time, then the state with whole angles */
    const double *inputs;
    const bool *waits; /* marks the copies that are only read; may be NULL */
    double *columns;
} EnsembleRows;

/* It copies what it needs. */
Ensemble *ensemble_create(const Setup *setup, const EnsemblePorts *ports, Error *error);
void ensemble_destroy(Ensemble *ensemble);

/* The error names the first copy that fails. Those before it have moved, and the rest have not. */
bool ensemble_step(Ensemble *ensemble, double duration, const EnsembleRows *rows, Error *error);

/* The first warning since the last call, as from sim_take_warning; otherwise NULL. */
const char *ensemble_take_warning(Ensemble *ensemble);

#endif
