/* Making a set-up follow measurements. */
#ifndef PENDULA_SIM_DRIVE_H
#define PENDULA_SIM_DRIVE_H

#include "sim/measurements.h"
#include "sim/setup.h"

/* Runs then start at the first row, and the measured inputs replace their settings. The set-up
 * keeps a copy of what it needs. */
bool setup_drive(Setup *setup, const Measurements *measurements, Error *error);

#endif
