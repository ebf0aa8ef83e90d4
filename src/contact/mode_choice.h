/* Which touching contacts rest, and which frictions stick: complementarity in the accelerations. */
#ifndef PENDULA_CONTACT_MODE_CHOICE_H
#define PENDULA_CONTACT_MODE_CHOICE_H

#include "contact/workspace.h"

/* Replaces the switch's mode, given the terms at the point and `touching`, and gives its
 * accelerations.
 *
 * At the instant when a guard reaches zero, the old mode and the next are equally right. Naming it
 * as `overruled` forbids the old; one of GUARD_NONE forbids nothing. Where a rough contact
 * touches, it must be GUARD_NONE, and `old_mode` and the grips must be up to date. */
bool choice_make(ContactSolver *solver, const Switch *change, const Guard *overruled,
                 double *accelerations, Error *error);

/* Says that a friction has no solution or several, and returns false. */
bool choice_fail_paradox(const ConstraintRow *friction, Error *error);

#endif
