/* Holding a bob or a body with the mouse. Time stands still until it is let go. */
#ifndef PENDULA_TUI_DRAGGING_H
#define PENDULA_TUI_DRAGGING_H

#include "tui/app.h"

/* Positions are cells of the screen. */
void dragging_grab(App *app, int column, int row);
void dragging_move(App *app, int column, int row);
/* Does nothing unless something is held. */
void dragging_release(App *app);

#endif
