/* Moving the simulation or the replay along with the wall clock. */
#ifndef PENDULA_TUI_MOTION_H
#define PENDULA_TUI_MOTION_H

#include "tui/app.h"

/* Whether motion_tick has anything to do. */
bool motion_is_active(const App *app);

/* Catches up with the wall clock, but returns within a few hundredths of a second. */
void motion_tick(App *app, double now);
/* Follows the clock from here and now: after a jump, a pause or a stop. */
void motion_sync_clock(App *app);

/* Goes on to a later position as fast as it can, paused or not. */
void motion_hurry_to(App *app, double position);
void motion_toggle_pause(App *app);
void motion_step(App *app);
void motion_change_speed(App *app, int direction);

#endif
