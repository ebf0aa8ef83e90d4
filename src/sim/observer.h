/* An extended Kalman filter, which estimates the state from the sensors at a controller's ticks.
 * Choosing its numbers is the job of control/. */
#ifndef PENDULA_SIM_OBSERVER_H
#define PENDULA_SIM_OBSERVER_H

#include "sim/controller_data.h"

typedef struct Observer Observer;

/* The first readings may be far from the guess, so they are fitted again from each result. */
enum { OBSERVER_FIRST_PASSES = 5 };

/* The controller must have a filter, and outlive the observer. */
Observer *observer_create(const Controller *controller, const Setup *believed, Error *error);
void observer_destroy(Observer *observer);

/* 0 without a filter. */
size_t observer_memory_size(const Controller *controller);

/* Moves on by a tick, and takes in the readings. The estimate is part of `memory`. */
const double *observer_estimate(Observer *observer, double time, const double *readings,
                                double *memory);
/* Notes the efforts that are to act until the next tick. */
void observer_note_efforts(const Observer *observer, const double *efforts, double *memory);

#endif
