/* A set-up's smooth equations and their exact Jacobian, as numbers at any point.
 *
 * An effort is what a controller adds to an input, so the feedback in a set input is part of the
 * plant. Contacts and Coulomb friction are left out. */
#ifndef PENDULA_CONTROL_PLANT_H
#define PENDULA_CONTROL_PLANT_H

#include "control/linear_system.h"
#include "sim/equations.h"
#include "sim/jacobian.h"

typedef struct {
    const Setup *setup; /* borrowed */
    size_t state_size, input_count;
    bool uses_time;
    bool *input_uses_time;

    /* At the last point. */
    double *rates;   /* and after them the functions that the constraints keep at 0 */
    double *inputs;  /* as set, plus the efforts */
    Matrix jacobian; /* of all those rates, by the state and then by the efforts */
    double *noise;   /* of each rate, once plant_clear_noise has measured it */

    Equations equations;
    Jacobian sparse;
    Kernel *kernel;
} Plant;

/* Free the plant even if this fails. */
bool plant_build(Plant *plant, const Setup *setup, Error *error);
/* Builds it again if it has constraints, whose equations serve best near one state. */
bool plant_tune(Plant *plant, const double *state, Error *error);
void plant_free(Plant *plant);

/* `efforts` may be NULL for none. It fails where the equations are singular. */
bool plant_evaluate(Plant *plant, double time, const double *state, const double *efforts,
                    Error *error);
/* Makes each entry of the last Jacobian 0 if it is only rounding, as sin(pi) is. It fails if the
 * mass matrix is singular to rounding. */
bool plant_clear_noise(Plant *plant, Error *error);

/* Whether the equations stay as they are while the coordinates of the last point move on at its
 * velocities. */
bool plant_is_steady(Plant *plant, bool *is_steady, Error *error);

/* A and B at the last point, for some of the inputs. */
LinearSystem plant_linear(const Plant *plant, Arena *arena, const size_t *inputs, size_t count);

#endif
