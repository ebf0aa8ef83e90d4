/* The sizes against which the errors of a step are measured.
 *
 * An entry's error is measured against its own size, but against no less than a least scale, since
 * it may pass through zero or be mere noise. A tiny entry, such as picometres in SI units, would
 * escape control that way. So its least scale comes from the rounding errors in its own rate. Nor
 * is an entry of any size asked for more accuracy than those errors allow. */
#ifndef PENDULA_ODE_ERROR_SCALE_H
#define PENDULA_ODE_ERROR_SCALE_H

#include "ode/accuracy.h"
#include "ode/scheme.h"

/* The least scale of an entry that is not tiny. */
double scale_common(const Stepper *stepper);

/* The largest rate at the start over the size of its entry, each taken as at least 1. */
double scale_fastest_rate(const Stepper *stepper);

/* The least scale of each entry, for the step of h that makes the end's `change`. They last until
 * the next call. NULL if no entry is tiny. */
const double *scales_with_tiny(const Stepper *stepper, double h);

/* Bounds on the rounding errors of the rates at a time and a state, and over the step that is being
 * tried. Both last until the next call of either. */
const double *rate_noise_at(const Stepper *stepper, double time, const double *state);
const double *rate_noise_in_step(const Stepper *stepper);

typedef enum { DEFECT_SMALL, DEFECT_NOISE, DEFECT_LARGE } Defect;

/* Judges how far the step polynomial's slopes are from the true rates at one point, which stands
 * for `length` of the step that is being tried. */
Defect defect_judge(const Stepper *stepper, const double *slopes, const double *rates,
                    double length);

#endif
