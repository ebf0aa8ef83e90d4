/* Points that look random, but cover a cube evenly and are the same in every run. */
#ifndef PENDULA_PLAN_WEYL_H
#define PENDULA_PLAN_WEYL_H

#include <math.h>
#include <stddef.h>

/* From 0 to 1. */
static inline double weyl_sequence(size_t index, size_t axis)
{
    return fmod((double)index * sqrt(2 + 3 * (double)axis), 1);
}

#endif
