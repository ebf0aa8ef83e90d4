/* Arrows for the forces of constraints, in a model that does not draw them itself. */
#ifndef PENDULA_DRAW_REACTIONS_H
#define PENDULA_DRAW_REACTIONS_H

#include "draw/figures.h"

/* A constraint that equates two points gets an arrow at the first. The others' forces are summed on
 * each figure that coordinates of its own move along the axes. */
void reactions_add(Figures *figures);

#endif
