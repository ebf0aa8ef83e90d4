/* Putting one frame together. */
#ifndef PENDULA_TUI_FRAME_H
#define PENDULA_TUI_FRAME_H

#include "tui/app.h"

/* Fills `app->view.surface`, and notes where everything went for the mouse. Without
 * `takes_readings` the numbers and charts stay as they were. */
void frame_compose(App *app, Rect area, bool takes_readings);

#endif
