#include "tui/style.h"

enum { OWN = DEFAULT_COLOUR, RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

/* Those in the palette of 256 are mid-tones, which stand out from both black and white. */
static const Palette text_styles = {{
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
}};

_Static_assert((int)STYLE_COUNT <= MAX_STYLES && (int)INK_DEFAULT_COLOUR == OWN,
               "styles suit the palette");

Palette style_palette(void)
{
    Palette palette = text_styles;
    for (Ink ink = 0; ink < INK_COUNT; ink++)
        palette.styles[ink] = (Appearance){ink_style(ink).colour_256, ink_style(ink).colour_8, 0};
    return palette;
}
