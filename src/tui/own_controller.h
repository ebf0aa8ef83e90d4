/* The program of --controller on the screen, with the last lines of its standard error. */
#ifndef PENDULA_TUI_OWN_CONTROLLER_H
#define PENDULA_TUI_OWN_CONTROLLER_H

#include "tui/app.h"

/* Without the option it does nothing. The command itself runs from the first tick. */
bool own_controller_open(App *app, Error *error);

#endif
