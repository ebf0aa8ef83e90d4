/* Events to actions. */
#ifndef PENDULA_TUI_DISPATCH_H
#define PENDULA_TUI_DISPATCH_H

#include "tui/app.h"

void dispatch_event(App *app, const Event *event);

#endif
