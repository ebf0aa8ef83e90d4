/* Frames to the terminal. The only user of ncurses, which also owns the terminal's modes. */
#ifndef PENDULA_TERM_DISPLAY_H
#define PENDULA_TERM_DISPLAY_H

#include "term/surface.h"

typedef struct Display Display;

/* Takes over the terminal. An unknown one is treated as xterm-256color. */
Display *display_open(const char *terminal_name, Error *error);
void display_close(Display *display);

/* Gives the terminal back as it was found, until display_repaint. */
void display_leave(void);
/* Takes up the terminal's present size and modes. The next frame is sent in full. */
void display_repaint(Display *display);

Rect display_area(const Display *display);

typedef struct {
    size_t bytes; /* an estimate */
    bool is_complete;
} Shipment;

/* Sends the lines that differ from what is shown, until it has passed `byte_limit`. The status line
 * and the last two, where keys show their effect, go first. */
Shipment display_show(Display *display, const Surface *frame, size_t byte_limit);

/* Whether the terminal understands ANSI sequences that terminfo does not describe. */
bool display_is_ansi(void);

#endif
