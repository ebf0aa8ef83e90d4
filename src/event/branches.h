/* Finds where the rates change from one branch to another along a step, by interval arithmetic and
 * bisection. Adaptive methods choose their steps by it, so the bits of stored traces depend on it;
 * all else is found by event/search.h.
 *
 * Besides jumps and kinks, this counts the stages by which `exp`, `tanh` and their like rise out of
 * nothing: far from a smooth pulse, an error estimate sees no sign of it either. */
#ifndef PENDULA_EVENT_BRANCHES_H
#define PENDULA_EVENT_BRANCHES_H

#include "base/arena.h"
#include "event/step.h"
#include "kernel/kernel.h"

typedef struct Branches Branches;

/* The jumps and kinks that do not depend on the state, or all the rest. */
typedef enum { BRANCHES_TIMED, BRANCHES_OTHERS } BranchSet;

/* Near t = 0, where doubles are far finer, no time shorter than this is resolved. */
#define BRANCH_RESOLUTION 1e-20

typedef struct {
    double before, after; /* neighbouring times */
    bool flips;           /* a sign or a comparison, as opposed to a kink or a staircase */
} BranchChange;

/* Whether it has a jump or a kink of its own, and not just where a condition that it reads has. */
static inline bool op_has_branches(Op op)
{
    const OpForm form = op_traits[op].form;
    return op_traits[op].piecewise != PIECEWISE_SMOOTH &&
           (form == FORM_FUNCTION || form == FORM_COMPARISON);
}

/* The arguments of `rates` are the time, a state with one entry for each result, and held values.
 * Gives NULL if the rates have none of the set. */
bool branches_build(Branches **branches, const KernelSpec *rates, BranchSet set, Arena *arena,
                    Error *error);
bool branches_can_jump(const Branches *branches);
bool branches_read_state(const Branches *branches);

/* The first change between two times. Unless it reads the state, `step` needs only `held`. */
bool branches_find(Branches *branches, const EventStep *step, double from, double to,
                   BranchChange *found);

#endif
