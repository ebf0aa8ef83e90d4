/* Actions that change how things are shown. */
#ifndef PENDULA_TUI_VIEWING_H
#define PENDULA_TUI_VIEWING_H

#include "tui/app.h"

void viewing_toggle_camera(App *app);
void viewing_pan(App *app, int right);
void viewing_tilt(App *app, int up);
void viewing_zoom(App *app, int steps);
void viewing_reset_camera(App *app);

void viewing_toggle_trail(App *app);
void viewing_next_trail_duration(App *app);
void viewing_toggle_forces(App *app);
void viewing_scroll_ghosts(App *app, int lines);
void viewing_next_glyphs(App *app);
void viewing_show_command_line(App *app);
void viewing_dismiss(App *app);

/* Opens the PageKind, or closes it if it is open. */
void viewing_toggle_page(App *app, int kind);
void viewing_scroll_page(App *app, int lines);
/* Closes the menu, and loads the model chosen in it. */

void viewing_repaint(App *app);
void viewing_suspend(App *app, int whole_job);
void viewing_quit(App *app);

#endif
