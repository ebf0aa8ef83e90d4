/* Improves a guess of the unknowns without simulating, so that it may be far off. Over short
 * windows of the smoothed data, the change of momentum is to balance the impulse of the forces. */
#ifndef PENDULA_FIT_BALANCE_H
#define PENDULA_FIT_BALANCE_H

#include "fit/fitting.h"

typedef struct Balance Balance;

Balance *balance_create(Fitting *fitting, Error *error);
void balance_destroy(Balance *balance);

/* These change the fitting's values. The first sets each unknown that is merely added to a column,
 * so that a state of zeros gives that column's median. False if there is none. */
bool balance_centre_offsets(Balance *balance);
bool balance_improve(Balance *balance, Error *error);

#endif
