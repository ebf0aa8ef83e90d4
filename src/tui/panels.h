/* The column beside the scene: parameters, state, energy and ghosts. */
#ifndef PENDULA_TUI_PANELS_H
#define PENDULA_TUI_PANELS_H

#include "tui/app.h"

/* Fills in how many rows each panel has, and which holds the selection. */
void panels_wish(const App *app, LayoutWishes *wishes);
void panels_draw(App *app);

#endif
