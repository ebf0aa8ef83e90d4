/* The equations of one mode, solved as graph nodes: M q'' = f + G' forces + friction, with the
 * resting gaps kept at zero and the stuck coordinates eliminated. */
#ifndef PENDULA_CONTACT_MODE_EQUATIONS_H
#define PENDULA_CONTACT_MODE_EQUATIONS_H

#include "contact/equality_equations.h"
#include "contact/natural_units.h"

typedef struct {
    Expr *accelerations;
    Expr *velocities; /* zero for a stuck coordinate */
    Expr *pivots;     /* of the mass matrix, for each coordinate */
    Expr *forces;     /* of the contacts and their slips, by row */
    Expr *constraint_forces;
    Expr *loads;  /* of the frictions */
    Expr *guards; /* EXPR_ONE where the mode has none */
    Expr power;   /* of the contacts, frictions and constraints */
} ModeEquations;

/* The resting contacts must be independent of each other. `equalities` is NULL without constraints.
 * `units` may be NULL where the guards go unused. The arrays live in `arena`, and it fails only
 * without memory. */
bool equations_of_mode(Graph *graph, const Model *model, const Expr *terms,
                       const EqualityTerms *equalities, const Mode *mode, const NaturalUnits *units,
                       Arena *arena, ModeEquations *equations);

/* Whether no friction's load depends on an acceleration or on a contact's force. */
bool loads_are_given(const TermLayout *layout, const Expr *terms);

#endif
