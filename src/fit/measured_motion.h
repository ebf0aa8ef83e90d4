/* The state that measurements show at an instant, without simulating: for start values, and for
 * drawing the measured mechanism. */
#ifndef PENDULA_FIT_MEASURED_MOTION_H
#define PENDULA_FIT_MEASURED_MOTION_H

#include "sim/measurements.h"
#include "sim/setup.h"

typedef struct MeasuredMotion MeasuredMotion;

/* The measurements must hold a response, and outlast the motion. */
MeasuredMotion *measured_motion_create(const Model *model, const Measurements *measurements,
                                       Error *error);
void measured_motion_destroy(MeasuredMotion *motion);

/* Turns `row`, a simulated one, into the measured one at the same time, by the set-up's parameters.
 * What the data do not show stays. `is_known` is false, and the row useless, if they place no
 * coordinate then. */
bool measured_motion_row(MeasuredMotion *motion, const Setup *setup, double *row, bool *is_known,
                         Error *error);

/* Gives each start value that is not set, and that the data show, its value at their first row.
 * Appends each to `taken`, as " NAME=VALUE". */
bool measured_motion_start(Setup *setup, const Measurements *measurements, Text *taken,
                           Error *error);

#endif
