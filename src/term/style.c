#include "term/style.h"

#include <stdlib.h>

enum { OWN = INK_DEFAULT_COLOUR, RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

/* Those in the palette of 256 are mid-tones, which stand out from both black and white. */
static const Look looks[STYLE_COUNT] = {
    [STYLE_QUIET] = {245, OWN, 0},
    [STYLE_BORDER] = {67, BLUE, 0},
    [STYLE_TITLE] = {33, CYAN, EMPHASIS_BOLD},
    [STYLE_KEY] = {208, MAGENTA, EMPHASIS_BOLD},
    [STYLE_EDITED] = {172, MAGENTA, 0},
    [STYLE_SELECTED] = {68, CYAN, EMPHASIS_REVERSE},
    [STYLE_GOOD] = {35, GREEN, 0},
    [STYLE_WARNING] = {172, MAGENTA, EMPHASIS_BOLD},
    [STYLE_ERROR] = {203, RED, EMPHASIS_BOLD},
    [STYLE_ALERT] = {203, RED, EMPHASIS_BOLD | EMPHASIS_REVERSE},
    [STYLE_CURSOR] = {OWN, OWN, EMPHASIS_REVERSE},
};

Look style_look(Style style)
{
    if (style >= STYLE_QUIET)
        return looks[style];
    InkStyle ink = ink_style((Ink)style);
    return (Look){.colour_256 = ink.colour_256, .colour_8 = ink.colour_8};
}

bool style_allows_colour(void)
{
    const char *no_colour = getenv("NO_COLOR");
    return !no_colour || !*no_colour;
}
