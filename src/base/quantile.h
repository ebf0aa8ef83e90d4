/* Order statistics, without a full sort. */
#ifndef PENDULA_BASE_QUANTILE_H
#define PENDULA_BASE_QUANTILE_H

#include <stddef.h>

/* The value that this share of the values lies below. It reorders them. There is at least one, and
 * no NaN. */
double quantile(double *values, size_t count, double share);

#endif
