/* Acting on the live simulation. Every change goes through live_apply, and so into the trace. */
#ifndef PENDULA_TUI_LIVE_H
#define PENDULA_TUI_LIVE_H

#include "tui/app.h"

extern const Feed live_feed;

SessionOptions live_session_options(App *app);

/* A refusal is shown, and changes nothing. */
bool live_apply(App *app, Command *command);
bool live_try(App *app, Command *command, Error *error);
/* Says what the start or the last command had to move a long way, if anything. */
void live_note_assembly(App *app);
/* Starts the ghosts again if the simulation has been changed under them. */
void live_renew_ghosts(App *app);

void live_restart(App *app);
void live_push(App *app, int direction);
void live_next_method(App *app);
void live_next_ghosts(App *app);
void live_rewind(App *app, int seconds);

#endif
