/* The sizes against which the errors of a step are measured.
 *
 * An entry's error is measured against its own size, but against no less than a least scale, since
 * it may pass through zero or be mere noise. A tiny entry, such as picometres in SI units, would
 * escape control that way. So its least scale comes from the rounding errors in its own rate. */
#ifndef PENDULA_ODE_ERROR_SCALE_H
#define PENDULA_ODE_ERROR_SCALE_H

#include "ode/scheme.h"

/* An entry is tiny if it is smaller than this all through a step. */
#define SCALE_TINY 1e-6

/* The least scale of an entry that is not tiny. */
double scale_common(const Stepper *stepper);

/* That of each entry, for the step of h that makes the end's `change`. They last until the next
 * call. NULL if no entry is tiny. */
const double *scales_with_tiny(const Stepper *stepper, double h);

#endif
