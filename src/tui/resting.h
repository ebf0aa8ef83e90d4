/* Putting the model at rest, in one equilibrium after another. */
#ifndef PENDULA_TUI_RESTING_H
#define PENDULA_TUI_RESTING_H

#include "tui/app.h"

/* Goes to the next equilibrium if the run started from one, and otherwise to the one downhill. */
void resting_step(App *app);

#endif
