/* What a user must be told about a fit, as lines of its warnings. */
#ifndef PENDULA_FIT_VERDICT_H
#define PENDULA_FIT_VERDICT_H

#include "fit/search.h"
#include "fit/uncertainty.h"

/* Names the unknowns that the data do not determine. It fails if none has any effect. */
bool verdict_on_unknowns(Fit *fit, const Fitting *fitting, const Determination *determinations,
                         Error *error);

/* Calls a poor fit poor. */
void verdict_on_residuals(Fit *fit, const Fitting *fitting, const Cut *cut, const Misfit *misfit,
                          bool outgrown);

/* Fits again with each measured input held instead of linear, or the reverse. It spoils the
 * fitting's values and weights, though not the result's. */
bool verdict_on_holds(Fit *fit, Fitting *fitting, const Cut *cut, Error *error);

#endif
