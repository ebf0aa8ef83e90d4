/* Frames to the terminal. The only user of ncurses, which also owns the terminal's modes. */
#ifndef PENDULA_TERM_DISPLAY_H
#define PENDULA_TERM_DISPLAY_H

#include "base/error.h"
#include "term/surface.h"

enum { DEFAULT_COLOUR = -1, EMPHASIS_BOLD = 1, EMPHASIS_REVERSE = 2, MAX_STYLES = 32 };

typedef struct {
    short colour_256, colour_8; /* or DEFAULT_COLOUR, the terminal's own */
    unsigned emphasis;
} Appearance;

typedef struct {
    Appearance styles[MAX_STYLES];
} Palette;

typedef struct Display Display;

/* False if NO_COLOR says so. */
bool display_allows_colour(void);

/* Takes over the terminal. An unknown one is treated as xterm-256color. */
Display *display_open(const char *terminal_name, const Palette *palette, Error *error);
void display_close(Display *display);

/* Gives the terminal back as it was found, until display_repaint. */
void display_leave(void);
/* Takes up the terminal's present size and modes. The next frame is sent in full. */
void display_repaint(Display *display);

Rect display_area(const Display *display);

typedef struct {
    size_t bytes; /* an estimate */
    bool is_complete;
} SentFrame;

/* Sends the lines that differ from what is shown, until it has passed `byte_limit`. The status line
 * and the last two, where keys show their effect, go first. */
SentFrame display_show(Display *display, const Surface *frame, size_t byte_limit);

/* Puts ASCII text in place of the last line, until the next frame. */
void display_show_notice(Display *display, const char *text);

/* Whether the terminal understands ANSI sequences that terminfo does not describe. */
bool display_is_ansi(void);

#endif
