#include "tui/style.h"

enum { OWN = INK_DEFAULT_COLOUR, RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

static const Look looks[STYLE_COUNT] = {
    [STYLE_QUIET] = {245, OWN, .bold = false},
    [STYLE_BORDER] = {67, BLUE, .bold = false},
    [STYLE_TITLE] = {38, CYAN, .bold = true},
    [STYLE_KEY] = {208, MAGENTA, .bold = true},
    [STYLE_EDITED] = {172, MAGENTA, .bold = false},
    [STYLE_SELECTED] = {38, CYAN, .reverse = true},
    [STYLE_GOOD] = {35, GREEN, .bold = false},
    [STYLE_WARNING] = {172, MAGENTA, .bold = true},
    [STYLE_ERROR] = {203, RED, .bold = true},
    [STYLE_ALERT] = {203, RED, .bold = true, .reverse = true},
    [STYLE_CURSOR] = {OWN, OWN, .reverse = true},
};

Look style_look(Style style)
{
    if (style >= STYLE_QUIET)
        return looks[style];
    InkStyle ink = ink_style((Ink)style);
    return (Look){.colour_256 = ink.colour_256, .colour_8 = ink.colour_8};
}
