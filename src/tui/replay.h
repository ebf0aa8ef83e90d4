/* Playing a recording on screen, and going on live from any moment of it. */
#ifndef PENDULA_TUI_REPLAY_H
#define PENDULA_TUI_REPLAY_H

#include "tui/app.h"

bool replay_open(App *app, const char *path, Error *error);

void replay_seek_by(App *app, int seconds);
void replay_seek_end(App *app, int direction);
void replay_seek_segment(App *app, int direction);
void replay_step(App *app, int direction);
void replay_take_over(App *app);

#endif
