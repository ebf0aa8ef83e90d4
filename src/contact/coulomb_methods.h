/* The two ways in which coulomb.c solves its problem. Each sets x and the rows' statuses. */
#ifndef PENDULA_CONTACT_COULOMB_METHODS_H
#define PENDULA_CONTACT_COULOMB_METHODS_H

#include "contact/coulomb_problem.h"

/* Exact, but only for normal, planar and sliding rows. A `warm` start is from the statuses, whose
 * basic rows must be independent, and may fail where a cold one would not. */
bool coulomb_pivot(CoulombProblem *problem, bool warm);

/* Iterative, for any rows. */
bool coulomb_relax(CoulombProblem *problem);

#endif
