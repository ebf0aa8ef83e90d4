/* Standard errors and correlations, and the unknowns that the data do not determine.
 *
 * The textbook errors hold for independent noise. They are widened by as much as the estimates move
 * when a tenth of the data is left out at a time: a jackknife over blocks, to first order. */
#ifndef PENDULA_FIT_UNCERTAINTY_H
#define PENDULA_FIT_UNCERTAINTY_H

#include "fit/pieces.h"

typedef enum {
    UNKNOWN_DETERMINED,
    UNKNOWN_WITHOUT_EFFECT,
    UNKNOWN_LIKE_THE_START, /* another start state would have the same effect */
    UNKNOWN_INSEPARABLE     /* from other unknowns, with which it is correlated */
} Determination;

/* Fills in the fit's errors, correlations and widening, and a determination for each unknown. */
bool uncertainty_find(Fit *fit, Determination *determinations, Fitting *fitting, Cut *cut,
                      Error *error);

#endif
