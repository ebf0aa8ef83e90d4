/* Points that look random, but cover a cube evenly and are the same in every run. */
#ifndef PENDULA_PLAN_SCATTER_H
#define PENDULA_PLAN_SCATTER_H

#include <math.h>
#include <stddef.h>

/* From 0 to 1, by a Weyl sequence. */
static inline double scatter(size_t index, size_t axis)
{
    return fmod((double)index * sqrt(2 + 3 * (double)axis), 1);
}

#endif
