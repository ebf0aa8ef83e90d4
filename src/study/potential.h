/* The potential in which one coordinate moves: the least energy that the model can have at each of
 * its values. The energy less that is the coordinate's own kinetic energy.
 *
 * It is the effective potential where the Lagrangian has one: the terms of a rotating frame count,
 * and any other coordinates must be cyclic, and keep their momenta (Routh's reduction). */
#ifndef PENDULA_STUDY_POTENTIAL_H
#define PENDULA_STUDY_POTENTIAL_H

#include "sim/setup.h"

typedef struct Potential Potential;

/* The error says why a model has none. */
Potential *potential_create(const Setup *setup, Error *error);
void potential_destroy(Potential *potential);

size_t potential_coordinate(const Potential *potential);
/* Whether it holds more than the model's `potential` statements. */
bool potential_is_effective(const Potential *potential);

/* Takes the time, the inputs and the momenta from a row, and returns its energy. */
double potential_hold(Potential *potential, const double *row);
/* NaN where it is undefined, or a contact forbids the position. */
double potential_at(Potential *potential, double position);

#endif
