/* Facts shown over the scene: the controller and its effort, impacts, and the state of friction. */
#ifndef PENDULA_TUI_BADGES_H
#define PENDULA_TUI_BADGES_H

#include "tui/app.h"

void badges_draw(App *app);

#endif
