/* Solving Coulomb's problem. */
#ifndef PENDULA_CONTACT_COULOMB_H
#define PENDULA_CONTACT_COULOMB_H

#include "contact/coulomb_problem.h"

/* False if it finds no solution. The work is bounded. */
bool coulomb_solve(CoulombProblem *problem);
/* The same, where the guess is known not to jam, so that only rounding can hide the solution. */
bool coulomb_solve_unjammed(CoulombProblem *problem);
/* The first and quickest attempt alone, for normal, planar and sliding rows. */
bool coulomb_solve_near_guess(CoulombProblem *problem);

void coulomb_free(CoulombProblem *problem);

/* One entry of w, with 0 for one that rounding could explain in a problem of that `size`. */
double coulomb_residual(const CoulombProblem *problem, size_t row, double size);

/* Of the rows that are `chosen`, keeps a largest set of independent ones, by rank. */
void coulomb_keep_independent(CoulombProblem *problem, bool *chosen);

enum { COULOMB_RANKS = 4 };

#endif
