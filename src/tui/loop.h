/* The main loop: wait, respond, move on, draw. */
#ifndef PENDULA_TUI_LOOP_H
#define PENDULA_TUI_LOOP_H

#include "tui/app.h"

/* Returns once the program must quit. */
void loop_run(App *app);

#endif
