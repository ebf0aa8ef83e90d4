/* The state just after an impact, as expressions, so that it can be differentiated. */
#ifndef PENDULA_STUDY_IMPACT_MAP_H
#define PENDULA_STUDY_IMPACT_MAP_H

#include "sim/system.h"

/* Impulses along the gradients of the gaps that `struck` marks turn each of their rates to
 * -restitution times itself. Those contacts are smooth and independent. NULL without memory. */
const Expr *impact_map(System *system, const Model *model, const bool *struck, Arena *arena);

#endif
