/* Selecting an item in the panels, and changing its value. */
#ifndef PENDULA_TUI_EDITING_H
#define PENDULA_TUI_EDITING_H

#include "tui/app.h"

enum { BIG_STEP = 10 };

/* The chart follows the selection to any column. */
void editing_select(App *app, size_t item);
void editing_move_selection(App *app, int rows);
void editing_select_group(App *app, int direction);

void editing_adjust(App *app, int steps);
void editing_restore_default(App *app);

void editing_open_prompt(App *app);
/* Takes a key while the prompt is open. */
void editing_type(App *app, Key key);

#endif
