/* Where a model comes to rest if it is let down. rest_search.h finds the other rests too. */
#ifndef PENDULA_STATICS_EQUILIBRIUM_H
#define PENDULA_STATICS_EQUILIBRIUM_H

#include "sim/setup.h"

/* How far a rest is moved to get off a point where the coordinates are singular. */
#define EQUILIBRIUM_NUDGE 1e-9

/* Goes downhill from the coordinates in `row` to where the potential, the steady forces, the
 * constraints and the contacts balance. Time and first-order states are held, and inputs and forces
 * that use t are left out. A coordinate that nothing pushes stays, and angles lose their whole
 * turns. It fails if the way leads down for ever. */
bool equilibrium_downhill(const Setup *setup, const double *row, double *coordinates, Error *error);

/* Nudges coordinates off a point where no run can start, since the mass matrix is singular. */
bool equilibrium_leave_singularity(const Setup *setup, const double *row, double *coordinates,
                                   Error *error);

#endif
