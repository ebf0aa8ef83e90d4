/* Choosing a model's figures. They are its `draw` lines, or else are made up from its vector lets,
 * or else are one trail through its phase plane. */
#ifndef PENDULA_DRAW_SCENERY_H
#define PENDULA_DRAW_SCENERY_H

#include "draw/figures.h"

/* Free them even if this fails. */
bool scenery_build(Figures *figures, const Setup *setup, Error *error);

#endif
