/* A set-up's smooth equations and their exact Jacobian, as numbers at any point.
 *
 * An effort is what a controller adds to an input, so the feedback in a set input is part of the
 * plant. Contacts and Coulomb friction are left out. */
#ifndef PENDULA_CONTROL_PLANT_H
#define PENDULA_CONTROL_PLANT_H

#include "control/linear_system.h"
#include "sim/equations.h"

typedef struct {
    const Setup *setup; /* borrowed */
    size_t state_size, input_count;
    bool uses_time;
    bool *input_uses_time;

    /* At the last point. */
    double *rates;
    double *inputs;  /* as set, plus the efforts */
    Matrix jacobian; /* of the rates, by the state and then by the efforts */

    Equations equations;
    Jacobian sparse;
    Kernel *kernel;
} Plant;

/* Free its equations even if this fails. */
bool plant_build(Plant *plant, const Setup *setup, Error *error);

/* `efforts` may be NULL for none. It fails where the equations are singular. */
bool plant_evaluate(Plant *plant, double time, const double *state, const double *efforts,
                    Error *error);

/* A and B at the last point, for some of the inputs. */
LinearSystem plant_linear(const Plant *plant, Arena *arena, const size_t *inputs, size_t count);

#endif
