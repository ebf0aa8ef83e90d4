/* Starting and stopping the trace of a live run. */
#ifndef PENDULA_TUI_RECORDING_H
#define PENDULA_TUI_RECORDING_H

#include "tui/app.h"

bool recording_start(App *app, const char *path, bool replace, Error *error);
/* Starting picks a new, dated name in the current folder. */
void recording_toggle(App *app);

#endif
