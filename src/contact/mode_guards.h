/* The guards of a mode that has been solved as graph nodes. */
#ifndef PENDULA_CONTACT_MODE_GUARDS_H
#define PENDULA_CONTACT_MODE_GUARDS_H

#include "contact/slip_equations.h"

/* What the guards need to know of the solution. A determinant is EXPR_NONE if it cannot vanish. */
typedef struct {
    const ConstraintRow *rows;
    const Expr *accelerations, *velocities, *forces, *loads; /* as in ModeEquations */
    const Expr *constraint_loads;     /* on each coordinate; NULL without constraints */
    const Expr *correction;           /* the move that closes the resting gaps */
    const Expr *mobility_shares;      /* what sliding leaves of each contact's, or EXPR_NONE */
    Expr load_determinant;            /* of the equations for the frictions' loads */
    const Expr *flipped_determinants; /* the same with each load's sign reversed */
} ModeSolution;

/* Sets every guard, to EXPR_ONE where the mode has none. */
void mode_guards(const SlipEquations *equations, const ModeSolution *solution, Expr *guards);

static inline Expr signed_by(Graph *graph, int sign, Expr expr)
{
    return sign < 0 ? expr_neg(graph, expr) : expr;
}

#endif
