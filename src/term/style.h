/* How text looks. The inks of pictures are styles too, and come first.
 *
 * Every colour reads on both dark and light backgrounds, and none carries a meaning alone. */
#ifndef PENDULA_TERM_STYLE_H
#define PENDULA_TERM_STYLE_H

#include <stdbool.h>

#include "draw/ink.h"

typedef enum {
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
} Style;

enum { EMPHASIS_BOLD = 1, EMPHASIS_REVERSE = 2 };

typedef struct {
    short colour_256, colour_8; /* or INK_DEFAULT_COLOUR */
    unsigned emphasis;
} Look;

Look style_look(Style style);

/* False if NO_COLOR says so. */
bool style_allows_colour(void);

static inline Style style_of_ink(Ink ink)
{
    return (Style)ink;
}

#endif
