/* Words along the foot of the body: a problem, a passing note, or a hint about the selection. */
#ifndef PENDULA_TUI_MESSAGES_H
#define PENDULA_TUI_MESSAGES_H

#include "tui/app.h"

void messages_draw(App *app);

#endif
