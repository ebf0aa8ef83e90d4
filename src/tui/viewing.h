/* Actions that change how things are shown, and leave the simulation alone. */
#ifndef PENDULA_TUI_VIEWING_H
#define PENDULA_TUI_VIEWING_H

#include "tui/app.h"

void viewing_toggle_camera(App *app, int unused);
void viewing_pan(App *app, int right);
void viewing_tilt(App *app, int up);
void viewing_zoom(App *app, int steps);
void viewing_reset_camera(App *app, int unused);

void viewing_toggle_trail(App *app, int unused);
void viewing_toggle_forces(App *app, int unused);
void viewing_scroll_ghosts(App *app, int lines);
void viewing_next_chart(App *app, int unused);
void viewing_next_glyphs(App *app, int unused);
void viewing_show_command_line(App *app, int unused);
void viewing_dismiss(App *app, int unused);

void viewing_repaint(App *app, int unused);
void viewing_suspend(App *app, int whole_job);
void viewing_quit(App *app, int unused);

#endif
