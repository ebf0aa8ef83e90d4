/* What can be done in the gallery. */
#ifndef PENDULA_TUI_BROWSING_H
#define PENDULA_TUI_BROWSING_H

#include "tui/app.h"

void browsing_open(App *app);
bool browsing_is_open(const App *app);
void browsing_move(App *app, int steps);
void browsing_move_to_topic(App *app, int direction);
/* Takes a character or an editing key for the filter, and ignores any other. */
void browsing_type(App *app, Key key);
/* Selects the model at that place among those shown, or loads it if it is selected. */
void browsing_click(App *app, size_t place);
void browsing_choose(App *app);

/* Keeps the preview with the selection, and ends it once the page has closed. */
void browsing_tend(App *app);
/* Waits for the previews' threads, and frees all. */
void browsing_end(App *app);

#endif
