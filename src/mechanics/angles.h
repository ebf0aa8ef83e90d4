/* Angles as a remainder plus whole turns, so that many turns cost no precision. */
#ifndef PENDULA_MECHANICS_ANGLES_H
#define PENDULA_MECHANICS_ANGLES_H

#include "lang/description.h"

/* Rewrites the expressions, in place, for a state whose angles are remainders. Sines and cosines of
 * whole multiples read the remainder; every other use reads remainder + 2 pi SYMBOL_TURNS. */
void angles_split(Graph *graph, const Description *description, Expr *exprs, size_t count);

#endif
