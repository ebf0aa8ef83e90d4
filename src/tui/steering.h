/* The controller of a live run: choosing its mode, and keeping its gains in step with edits. */
#ifndef PENDULA_TUI_STEERING_H
#define PENDULA_TUI_STEERING_H

#include "tui/app.h"

ControlMode steering_mode(const App *app);
/* What the command line asked for, as far as that applies to the model on screen. */
ControlRequest steering_request(const App *app, ControlMode mode);

bool steering_engage(App *app, ControlMode mode, Error *error);
/* Designs `mode` again for the present set-up. If that fails, it says why and turns control off.
 * A plan that came with a recording keeps the gains that it has. */
void steering_redesign(App *app, ControlMode mode);
/* The sensors are still read, unless even that cannot be done. */
bool steering_disengage(App *app);

/* Freezes the design, so that edits change only the plant, or lets it follow the plant again. */
void steering_toggle_design(App *app);
/* The value that each parameter is believed to have; NULL if the design follows the plant. */
const double *steering_believed(const App *app);

#endif
