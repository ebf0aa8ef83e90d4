/* Which touching contacts rest, and which frictions stick: complementarity in the accelerations. */
#ifndef PENDULA_CONTACT_MODE_CHOICE_H
#define PENDULA_CONTACT_MODE_CHOICE_H

#include "contact/workspace.h"

typedef struct Choice Choice;

/* The arena shows a failure. */
Choice *choice_allocate(Arena *arena, const TermLayout *layout);

/* Replaces the mode, given the terms at the point and `touching`, and gives its accelerations.
 *
 * At the instant when a guard reaches zero, the old mode and the next are equally right. Naming it
 * as `overruled` forbids the old; otherwise pass NO_GUARD. */
bool choice_make(ContactSolver *solver, const double *velocities, size_t overruled, Mode *mode,
                 double *accelerations, Error *error);

/* Says that a friction has no solution or several, and returns false. */
bool choice_fail_paradox(const ContactSolver *solver, size_t friction, Error *error);

#endif
