/* Putting another set-up on screen: a model, a preset, or a file that has been saved. */
#ifndef PENDULA_TUI_LOADING_H
#define PENDULA_TUI_LOADING_H

#include "tui/app.h"

bool loading_show_model(App *app, size_t index);
void loading_next_model(App *app, int direction);
/* After the last preset come the defaults. */
void loading_next_preset(App *app);
/* Starts again with another value of a count, or its default for NULL. */
bool loading_recount(App *app, size_t setting, const char *text);

/* Reloads the user's file if it is on screen and has been saved. */
void loading_check_file(App *app, double now);

#endif
