/* Finds where the rates switch from one branch to another along a step, by interval arithmetic and
 * bisection, so that even the shortest pulse is found.
 *
 * Besides jumps and kinks, this counts the stages by which `exp`, `tanh` and their like rise out of
 * nothing: far from a smooth pulse, an error estimate sees no sign of it either. */
#ifndef PENDULA_EVENT_BRANCHES_H
#define PENDULA_EVENT_BRANCHES_H

#include "ode/stepper.h"

typedef struct Switches Switches;

typedef enum {
    SWITCHES_TIMED_JUMPS, /* jumps and kinks that do not depend on the state */
    SWITCHES_OTHERS
} SwitchSet;

/* Near t = 0, where doubles are far finer, no time shorter than this is resolved. */
#define SWITCH_RESOLUTION 1e-20

typedef struct {
    double before, after; /* neighbouring times */
    bool flips;           /* a sign or a comparison, as opposed to a kink or a staircase */
} BranchChange;

/* Gives NULL if the problem's rates have none of the set. */
bool switches_build(Switches **switches, const Problem *problem, SwitchSet set, Arena *arena,
                    Error *error);
bool switches_can_jump(const Switches *switches);

/* The first switch between two times. If it depends on the state, they lie in the readable step. */
bool switches_find(Switches *switches, Stepper *stepper, double from, double to,
                   BranchChange *found);

/* Whether the operation has a jump or a kink. */
bool op_is_piecewise(Op op);

#endif
