#include "tui/style.h"

enum { OWN = INK_DEFAULT_COLOUR, RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

static const Look looks[STYLE_COUNT] = {
    [STYLE_QUIET] = {244, OWN, false, false},      [STYLE_BORDER] = {60, BLUE, false, false},
    [STYLE_TITLE] = {32, CYAN, true, false},       [STYLE_KEY] = {166, MAGENTA, true, false},
    [STYLE_EDITED] = {172, MAGENTA, false, false}, [STYLE_SELECTED] = {32, CYAN, false, true},
    [STYLE_GOOD] = {35, GREEN, false, false},      [STYLE_WARNING] = {172, MAGENTA, true, false},
    [STYLE_ERROR] = {167, RED, true, false},       [STYLE_ALERT] = {167, RED, true, true},
    [STYLE_CURSOR] = {OWN, OWN, false, true},
};

Look style_look(Style style)
{
    if (style >= STYLE_QUIET)
        return looks[style];
    InkStyle ink = ink_style((Ink)style);
    return (Look){.colour_256 = ink.colour_256, .colour_8 = ink.colour_8};
}
