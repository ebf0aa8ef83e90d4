/* Coulomb's law at a rough contact in one mode, as expressions: the force on each slip row that
 * does not hold, and the guards. */
#ifndef PENDULA_CONTACT_SLIP_EQUATIONS_H
#define PENDULA_CONTACT_SLIP_EQUATIONS_H

#include "contact/natural_units.h"

typedef struct {
    Graph *graph;
    const TermLayout *layout;
    const Expr *terms;
    const Mode *mode;
    const NaturalUnits *units;
} SlipEquations;

/* A slip row's force for a normal force of 1, or zero if it holds or is free. */
Expr slip_force_ratio(const SlipEquations *equations, const ConstraintRow *row);

/* Sets the row's GUARD_CONE and GUARD_SLIP, given the forces by the rows' numbers. */
void slip_guards(const SlipEquations *equations, const ConstraintRow *row, const Expr *forces,
                 Expr *guards);

/* Positive while a row that leans, of either kind, has no rate. */
Expr lean_guard(const SlipEquations *equations, size_t row);

#endif
