/* The way from a poor guess to the least residual. */
#ifndef PENDULA_FIT_SEARCH_H
#define PENDULA_FIT_SEARCH_H

#include "fit/weights.h"

/* Leaves the best values chosen, with their pieces in `cut`, their weights and their wild rows.
 * `outgrown` tells whether longer pieces were tried, and could not be followed. */
bool search_run(Fitting *fitting, Cut *cut, Misfit *misfit, bool *outgrown, Error *error);

#endif
