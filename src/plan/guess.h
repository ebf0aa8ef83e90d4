/* First guesses at a transfer. They are random, but the same in every run. */
#ifndef PENDULA_PLAN_GUESS_H
#define PENDULA_PLAN_GUESS_H

#include <stdint.h>

#include "plan/trajectory.h"

/* From 0 to 1. The same seed gives the same numbers. */
double guess_draw(uint64_t *seed);

/* Fills in the points with the direct way from the start to the end. */
void guess_directly(const Transfer *transfer, Trajectory *guess);
/* Adds swings to every coordinate, and changes a duration that is free. */
void guess_add_swings(const Transfer *transfer, uint64_t *seed, Trajectory *guess);
/* A motion like its parent's, but with another timing and one part disturbed. */
void guess_vary(const Transfer *transfer, uint64_t *seed, const Trajectory *parent,
                Trajectory *guess);
/* The parent's motion, but one angle makes a further turn while all is busy, and turns back. The
 * `way` counts through the angles and both directions, again and again. There must be an angle. */
void guess_whirl(const Transfer *transfer, uint64_t *seed, const Trajectory *parent, size_t way,
                 Trajectory *guess);

/* An earlier plan, fitted to the transfer's duration and ends. */
bool guess_read(Arena *arena, const Transfer *transfer, const Dataset *rows, Trajectory *guess,
                Error *error);

#endif
