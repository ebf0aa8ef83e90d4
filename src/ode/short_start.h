/* A short step of order 4, which with its dense output takes a quarter of dop853's evaluations. It
 * opens a run that is likely to be cut short at once; see Problem. */
#ifndef PENDULA_ODE_SHORT_START_H
#define PENDULA_ODE_SHORT_START_H

#include "ode/scheme.h"

extern const Scheme scheme_short_start;

#endif
