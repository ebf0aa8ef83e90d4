/* A model's `constraint` statements, for the tools that handle states themselves.
 *
 * A System's rates already keep a state on the constraints, to the method's error; these functions
 * put it there, and say which ways it can move. They also serve a model without constraints. States
 * have whole angles, and inputs are as the set-up has them. */
#ifndef PENDULA_SIM_CONSTRAINTS_H
#define PENDULA_SIM_CONSTRAINTS_H

#include "sim/setup.h"

typedef struct Constraints Constraints;

Constraints *constraints_create(const Setup *setup, Error *error);
void constraints_destroy(Constraints *constraints);

/* Moves a state onto the constraints by the least change, in the metric of the mass. The entries
 * that `kept` marks stay as they are if that can be done; it may be NULL. A state that meets them
 * to rounding stays as it is. On failure it is unchanged, and the error names the constraints. */
bool constraints_assemble(Constraints *constraints, double time, double *state, const bool *kept,
                          Error *error);

/* The state that a run starts from: the start values, assembled, keeping those that were set. */
bool constraints_assemble_start(Constraints *constraints, const Setup *setup, double *state,
                                Error *error);

/* The rest is about the state last assembled. */

/* Mends a method's error in a later state of the same motion. It is much quicker. */
bool constraints_project(Constraints *constraints, double time, double *state, Error *error);

/* Turns an impulse on each coordinate into the change of velocity that the constraints allow. It
 * is sparse, so it suits the largest models. The model must have constraints. */
bool constraints_respond(Constraints *constraints, double *vector, Error *error);

/* The force of each constraint, without contacts and friction. The model must have constraints. */
bool constraints_forces(Constraints *constraints, double *forces, Error *error);

/* The number of ways that the state can change: its size, less two for each independent row on
 * positions, and one for each on velocities. */
size_t constraints_dimension(const Constraints *constraints);

/* The derivatives by the state of the independent conditions on it, row by row: first the gaps,
 * and then the rates. There are (size - dimension) rows of `size`. */
bool constraints_jacobian(Constraints *constraints, double *jacobian, Error *error);

/* A basis of those changes: `dimension` vectors of `size`, one after another. Vector k has 1 at
 * entry independent[k] of the state, and 0 at the other independent entries, which rise. Entries
 * that `preferred` marks (it may be NULL), and then early ones, are independent if they can well
 * be. It fails at a singular position. */
bool constraints_basis(Constraints *constraints, const bool *preferred, double *basis,
                       size_t *independent, Error *error);

/* Takes from each of `count` changes of the state what the constraints do not allow. */
bool constraints_confine(Constraints *constraints, double *vectors, size_t count, Error *error);

/* These need a model with constraints. The first is for a System that holds its tuning, and the
 * second is a positive measure of each coordinate's inertia, even if it has none of its own. */
const double *constraints_tuning(const Constraints *constraints);
const double *constraints_inertia(Constraints *constraints);

#endif
