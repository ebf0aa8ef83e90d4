/* Events to actions. */
#ifndef PENDULA_TUI_DISPATCH_H
#define PENDULA_TUI_DISPATCH_H

#include "tui/app.h"
#include "tui/paste.h"

/* Acts on each in turn, until one of them quits. */
void dispatch_events(App *app, PasteGuard *guard, const Events *events, double now);

#endif
