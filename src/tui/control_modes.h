/* The keys that go from one mode of control to another. */
#ifndef PENDULA_TUI_CONTROL_MODES_H
#define PENDULA_TUI_CONTROL_MODES_H

#include "tui/app.h"

void control_modes_next(App *app);
void control_modes_toggle_planning(App *app);

#endif
