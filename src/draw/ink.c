#include "draw/ink.h"

enum { RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN, PLAIN = INK_DEFAULT_COLOUR };

/* Middling brightness throughout, since the background is unknown. Springs and bodies change most
 * often, so they have colours below 16, whose escapes are half as long. */
static const InkStyle styles[INK_COUNT] = {
    [INK_TEXT] = {PLAIN, PLAIN, "#222222"},       [INK_FAINT] = {242, PLAIN, "#e2e2e2"},
    [INK_FRAME] = {245, PLAIN, "#777777"},        [INK_ROD] = {PLAIN, PLAIN, "#222222"},
    [INK_SPRING] = {2, GREEN, "#2e8b3d"},         [INK_BODY] = {12, CYAN, "#1f6fc4"},
    [INK_BOB] = {208, YELLOW, "#e0700f"},         [INK_TRAIL] = {97, MAGENTA, "#8757af"},
    [INK_FORCE] = {37, CYAN, "#109a9a"},          [INK_INPUT] = {169, MAGENTA, "#c8449b"},
    [INK_FLASH] = {196, RED, "#e02020"},          [INK_SERIES] = {33, CYAN, "#1f6fc4"},
    [INK_SERIES + 1] = {166, YELLOW, "#e0700f"},  [INK_SERIES + 2] = {35, GREEN, "#2e8b3d"},
    [INK_SERIES + 3] = {169, MAGENTA, "#c8449b"}, [INK_SERIES + 4] = {99, BLUE, "#7752c9"},
    [INK_SERIES + 5] = {160, RED, "#c92a2a"},     [INK_SERIES + 6] = {37, CYAN, "#109a9a"},
    [INK_SERIES + 7] = {136, YELLOW, "#97781a"},
};

InkStyle ink_style(Ink ink)
{
    return styles[ink];
}

Ink ink_series(size_t index)
{
    return (Ink)(INK_SERIES + index % INK_SERIES_COUNT);
}
