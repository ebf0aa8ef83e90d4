/* A picture for a model that has no `draw` statement: its point masses, and the rods between. */
#ifndef PENDULA_DRAW_PARTICLES_H
#define PENDULA_DRAW_PARTICLES_H

#include "draw/figures.h"

/* `figures` must have none yet, and gets none if the model has no point to show. */
bool particles_add(Figures *figures, const Setup *setup, Error *error);

#endif
