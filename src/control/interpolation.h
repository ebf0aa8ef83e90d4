/* Reading between the points of a curve. `at` runs from 0 to 1, and both ends are exact. */
#ifndef PENDULA_CONTROL_INTERPOLATION_H
#define PENDULA_CONTROL_INTERPOLATION_H

#include "base/hermite.h"

double quadratic_through(double start, double middle, double end, double at);

/* Among at least two rising times, the last one not after `time`, but never the very last. */
size_t interval_containing(const double *times, size_t count, double time);

#endif
