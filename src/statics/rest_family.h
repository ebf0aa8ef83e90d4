/* How rests lie to each other: which are one and the same, and which form a continuous family.
 * Each function takes its scratch memory from the arena, which the caller checks. */
#ifndef PENDULA_STATICS_REST_FAMILY_H
#define PENDULA_STATICS_REST_FAMILY_H

#include "statics/rest_equations.h"

/* At a singular position of the constraints, a rest is known only to this distance. */
#define REST_SINGULAR_DISTANCE 1e-6

/* Fills in `is_periodic`, from the equations about `rest`, which need not hold there. */
void rest_find_periods(Arena *arena, RestEquations *equations, const double *rest);

/* One entry of b - a, with an angle the short way round. */
double rest_difference(const RestEquations *equations, const double *a, const double *b,
                       size_t unknown);
/* Over the coordinates and the states, each in its scale. */
double rest_distance(const RestEquations *equations, const double *a, const double *b);

/* Whether the equations hold all the way between two rests, so that nothing tells them apart. */
bool rest_coincides(Arena *arena, RestEquations *equations, const double *a, const double *b);
/* Gives a rest the plainest numbers that coincide with it, such as 0 and pi. */
void rest_tidy(Arena *arena, RestEquations *equations, double *rest);

/* Whether the forces have only faded below rounding, as they do far from a well. */
bool rest_is_asymptotic(Arena *arena, RestEquations *equations, const double *rest);

/* Whether the constraints' forces dwarf their load, as they do without bound on the way to a
 * singular position. Their rounding then hides that nothing balances. */
bool rest_is_jammed(Arena *arena, RestEquations *equations, const double *rest);

/* How many ways there are to leave a rest and stay at rest, besides by the absent unknowns. */
size_t rest_family_dimension(Arena *arena, RestEquations *equations, const double *rest);
/* Moves along its family for as long as that brings a rest nearer to `target`. True if it arrives.
 */
bool rest_approach(Arena *arena, RestEquations *equations, double *rest, const double *target);

#endif
