/* What can be opened over the scene: help, the equations, and the menu of models. */
#ifndef PENDULA_TUI_PAGES_H
#define PENDULA_TUI_PAGES_H

#include "tui/app.h"

enum { PAGE_LEAP = 12 };

/* Opens the PageKind, or closes it if it is open. */
void pages_toggle(App *app, int kind);
void pages_scroll(App *app, int lines);
void pages_choose(App *app, int unused);

void pages_draw(App *app);

#endif
