/* Frames to the terminal. The only user of ncurses, which also owns the terminal's modes. */
#ifndef PENDULA_TUI_DISPLAY_H
#define PENDULA_TUI_DISPLAY_H

#include "tui/surface.h"

typedef struct Display Display;

/* Takes over the terminal. An unknown one is treated as xterm-256color. */
Display *display_open(const char *terminal_name, Error *error);
void display_close(Display *display);

/* Gives the terminal back as it was found, until display_repaint. */
void display_leave(void);
/* Takes up the terminal's present size and modes. The next frame is sent in full. */
void display_repaint(Display *display);

Rect display_area(const Display *display);

/* Sends what differs from the last frame, and returns about how many bytes that took. */
size_t display_show(Display *display, const Surface *frame);

/* Whether the terminal understands ANSI sequences that terminfo does not describe. */
bool display_is_ansi(void);

#endif
