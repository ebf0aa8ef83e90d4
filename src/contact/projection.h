/* Moving a point onto its contacts, or out of them. */
#ifndef PENDULA_CONTACT_PROJECTION_H
#define PENDULA_CONTACT_PROJECTION_H

#include "contact/workspace.h"

/* Opens every gap that is negative beyond its slack, moving no locked coordinate. On success the
 * terms are those of the point. */
bool projection_separate(ContactSolver *solver, double *point, const double *slack, Error *error);

/* contact_project, which also adds the work of its impulse to `work`. */
bool projection_rest(ContactSolver *solver, double *point, const Mode *mode, double *work,
                     Error *error);

#endif
