/* The inverse of the mass matrix on the motions that the equalities allow, as graph nodes. */
#ifndef PENDULA_CONTACT_EQUALITY_EQUATIONS_H
#define PENDULA_CONTACT_EQUALITY_EQUATIONS_H

#include "contact/equality_terms.h"

typedef struct {
    const EqualityLayout *layout;
    const Expr *terms;
    const Expr *tuning; /* symbols or constants; see TuningPart */
} EqualityTerms;

typedef struct {
    Graph *graph;
    EqualityTerms given;
    Expr *factors; /* they open with the coordinates' pivots */
    Expr *inverses, *softness, *weights, *unknowns;
} EqualityEquations;

/* `stuck` marks the coordinates that cannot move. False without memory. */
bool equality_factor(EqualityEquations *equations, Graph *graph, const EqualityTerms *given,
                     const bool *stuck, Arena *arena);

/* Turns forces on the coordinates into the accelerations that they give. The `whole` motion also
 * has those that the rows themselves call for, which one force's share of it has not. `multipliers`
 * may be NULL, or receives each row's force. */
void equality_respond(const EqualityEquations *equations, bool whole, Expr *vector,
                      Expr *multipliers);

/* Takes from the whole motion what rounding has left of it across the rows. */
void equality_refine(const EqualityEquations *equations, Expr *accelerations);

/* Adds what the rows' forces put on each coordinate, and returns their power. */
Expr equality_add_forces(const EqualityEquations *equations, const Expr *multipliers, Expr *forces);

#endif
