/* Bringing the model to the measurements on screen: by hand, or by a fit in the background. */
#ifndef PENDULA_TUI_TUNING_H
#define PENDULA_TUI_TUNING_H

#include "tui/app.h"

/* Makes a set-up that is about to be loaded follow the data, if they belong to its model. */
bool tuning_prepare(const App *app, Setup *setup, Error *error);
/* After a parameter has changed, runs again from the first row to the present one. */
void tuning_run_again(App *app);

void tuning_toggle_mark(App *app);
/* Starts a fit of the marked parameters, or cancels the job that is running. */
void tuning_toggle_fit(App *app);

#endif
