/* Putting another set-up on screen: a model, a preset, or a file that has been saved. */
#ifndef PENDULA_TUI_LOADING_H
#define PENDULA_TUI_LOADING_H

#include "tui/app.h"

bool switching_visit(App *app, size_t model_list_index);
void switching_next_model(App *app, int direction);
/* After the last preset come the defaults. */
void switching_next_preset(App *app, int unused);

/* Reloads the user's file if it is on screen and has been saved. */
void switching_check_file(App *app, double now);

#endif
