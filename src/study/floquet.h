/* What one period does to small changes of a state: the monodromy matrix, from the variational
 * equations. Its eigenvalues are the Floquet multipliers. */
#ifndef PENDULA_STUDY_FLOQUET_H
#define PENDULA_STUDY_FLOQUET_H

#include "sim/setup.h"

/* A state or a period that is right to this share counts as right, so 3.14159 stands for pi. */
#define FLOQUET_PRECISION 1e-5

typedef struct {
    size_t size, count; /* of the state, and of the changes that the constraints allow */
    double *start, *end;
    /* A basis of those changes, and what becomes of it: a row for each entry of the state, in
     * natural units, and a column for each change. */
    double *before, *after;
    double miss;  /* how far the end is from the start, as a share of the motion */
    size_t worst; /* the entry that misses by most */
    bool uses_time;
    bool equations_repeat;
    bool is_orbit; /* of equations without t, so that one multiplier is 1 */
    bool may_miss_jumps;
    Error warning; /* ERROR_NONE for none */
} Monodromy;

/* From the set-up's start, at t = 0. */
bool monodromy_find(Arena *arena, const Setup *setup, double period, Monodromy *monodromy,
                    Error *error);

typedef enum {
    FLOQUET_NOT_PERIODIC,
    FLOQUET_UNSTABLE,
    FLOQUET_MARGINAL, /* a repeated multiplier at 1 or -1, with which changes may grow slowly */
    FLOQUET_BOUNDED,
    FLOQUET_ATTRACTING
} FloquetVerdict;

/* `multipliers` has the real and the imaginary part of each. */
FloquetVerdict floquet_judge(const Monodromy *monodromy, const double *multipliers);

#endif
