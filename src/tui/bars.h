/* The lines above and below the body: the status, a replay's timeline, and the key bar. */
#ifndef PENDULA_TUI_BARS_H
#define PENDULA_TUI_BARS_H

#include "tui/app.h"

void bars_draw(App *app);

#endif
