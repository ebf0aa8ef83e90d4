/* Follows the rates from one branch to the next along a step. Each operation with branches gets two
 * guards, which hold while its argument stays in the range of one branch, and event/search.h finds
 * where one falls.
 *
 * Besides jumps and kinks, this counts the stages by which `exp`, `tanh` and their like rise out of
 * nothing: far from a smooth pulse, an error estimate sees no sign of it either. */
#ifndef PENDULA_EVENT_BRANCHES_H
#define PENDULA_EVENT_BRANCHES_H

#include "event/step.h"
#include "kernel/kernel.h"

typedef struct Branches Branches;

/* The jumps and kinks that do not depend on the state, or all the rest. */
typedef enum { BRANCHES_TIMED, BRANCHES_OTHERS } BranchSet;

typedef struct {
    double position; /* the fraction of the step, just past the change */
    bool flips;      /* a sign or a comparison, as opposed to a kink or a staircase */
    bool is_steep;   /* a stage in the rise of a smooth pulse */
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
bool branches_build(Branches **branches, const KernelSpec *rates, BranchSet set, Error *error);
void branches_destroy(Branches *branches);
bool branches_can_jump(const Branches *branches);
bool branches_read_state(const Branches *branches);

/* Starts at the beginning of a step. Unless the branches read the state, the step may have no
 * polynomial, and hold the state with the other values. */
void branches_start(Branches *branches, const EventStep *step);
/* Moves to the next change. False if the step has no more. */
bool branches_next(Branches *branches, BranchChange *change);

/* In a step that has just been started and has no polynomial, the neighbouring times between which
 * the first change falls. */
bool branches_first_instant(Branches *branches, double *before, double *after);

#endif
