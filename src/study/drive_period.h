/* The period with which a model is driven, read from its equations. */
#ifndef PENDULA_STUDY_DRIVE_PERIOD_H
#define PENDULA_STUDY_DRIVE_PERIOD_H

#include "sim/setup.h"

/* A drive is a sine, a cosine, `mod` or `wrap` of something that grows evenly with time, in the
 * forces, the inputs, a wall or a constraint. Several have their common period, or if there is no
 * short one, the longest of theirs. It is 0 for a model that has no drive, or without memory. */
double drive_period(const Setup *setup);

#endif
