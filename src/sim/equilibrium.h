/* Where a model comes to rest. */
#ifndef PENDULA_SIM_EQUILIBRIUM_H
#define PENDULA_SIM_EQUILIBRIUM_H

#include "sim/setup.h"

/* Goes downhill from the coordinates in `row` to a minimum of the potential that the contacts
 * allow, with time held and inputs left out. A coordinate that the potential ignores stays, and
 * angles lose their whole turns. It fails if the potential falls for ever. */
bool equilibrium_find(const Setup *setup, const double *row, double *coordinates, Error *error);

#endif
