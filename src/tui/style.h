/* How text looks. The inks of pictures are styles too, and come first.
 *
 * Every colour reads on both dark and light backgrounds, and none carries a meaning alone. */
#ifndef PENDULA_TUI_STYLE_H
#define PENDULA_TUI_STYLE_H

#include "draw/ink.h"
#include "term/display.h"

enum {
    STYLE_PLAIN = INK_TEXT,
    STYLE_QUIET = INK_COUNT,
    STYLE_BORDER,
    STYLE_TITLE,
    STYLE_KEY,
    STYLE_EDITED,
    STYLE_SELECTED,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_ERROR,
    STYLE_ALERT,
    STYLE_CURSOR,
    STYLE_COUNT
};

Palette style_palette(void);

#endif
