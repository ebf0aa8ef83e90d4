/* First guesses at a transfer. Its local minima differ mostly in how the mechanism swings on its
 * way, so the guesses do too. They are the same in every run. */
#ifndef PENDULA_PLAN_GUESS_H
#define PENDULA_PLAN_GUESS_H

#include "plan/trajectory.h"

enum { MAX_GUESSES = 38 };

/* It is 1 if nothing that can swing has a way to go, since one guess is then as good as many. */
size_t guess_count(const Transfer *transfer);

/* Fills in the points of a new trajectory. The guesses that tend to repay their time best come
 * first. Some may not suit a transfer, and then `is_made` is false. */
bool guess_make(Transfer *transfer, size_t index, Trajectory *trajectory, bool *is_made,
                Error *error);

#endif
