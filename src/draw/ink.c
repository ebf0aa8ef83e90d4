#include "draw/ink.h"

#include "base/array.h"
#include "draw/plane.h"

enum { RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN, PLAIN = INK_DEFAULT_COLOUR };

/* Middling brightness throughout, since the background is unknown. Springs and bodies change most
 * often, so they have colours below 16, whose escapes are half as long. */
static const InkStyle styles[INK_COUNT] = {
    [INK_TEXT] = {PLAIN, PLAIN, {0x222222, 0xE8EAED}},
    [INK_FAINT] = {242, PLAIN, {0xE2E2E2, 0x363C45}},
    [INK_FRAME] = {245, PLAIN, {0x777777, 0x8F98A3}},
    [INK_ROD] = {PLAIN, PLAIN, {0x222222, 0xE8EAED}},
    [INK_SPRING] = {2, GREEN, {0x2E8B3D, 0x5FC873}},
    [INK_BODY] = {12, CYAN, {0x1F6FC4, 0x5AA7F5}},
    [INK_BOB] = {208, YELLOW, {0xE0700F, 0xFF9D3C}},
    [INK_TRAIL] = {97, MAGENTA, {0x8757AF, 0xB48EE0}},
    [INK_FORCE] = {37, CYAN, {0x109A9A, 0x3CCFCF}},
    [INK_INPUT] = {169, MAGENTA, {0xC8449B, 0xF07CC8}},
    [INK_FLASH] = {196, RED, {0xE02020, 0xFF5C5C}},
    [INK_SERIES] = {33, CYAN, {0x1F6FC4, 0x5AA7F5}},
    [INK_SERIES + 1] = {166, YELLOW, {0xE0700F, 0xFF9D3C}},
    [INK_SERIES + 2] = {35, GREEN, {0x2E8B3D, 0x5FC873}},
    [INK_SERIES + 3] = {169, MAGENTA, {0xC8449B, 0xF07CC8}},
    [INK_SERIES + 4] = {99, BLUE, {0x7752C9, 0xA68CF5}},
    [INK_SERIES + 5] = {160, RED, {0xC92A2A, 0xF56B6B}},
    [INK_SERIES + 6] = {37, CYAN, {0x109A9A, 0x3CCFCF}},
    [INK_SERIES + 7] = {136, YELLOW, {0x97781A, 0xD6B84A}},
};

InkStyle ink_style(Ink ink)
{
    return styles[ink];
}

Colour ink_colour(Ink ink, Ground ground)
{
    return colour_from_code(styles[ink].in_files[ground]);
}

Colour ink_thinned(Ink ink, Ground ground, int strength)
{
    return colour_mix(ground_colour(ground), ink_colour(ink, ground),
                      (double)strength / INK_STRENGTHS);
}

Colour ground_colour(Ground ground)
{
    return colour_from_code(ground == GROUND_DARK ? 0x14171C : 0xFFFFFF);
}

Ink ink_series(size_t index)
{
    return (Ink)(INK_SERIES + index % INK_SERIES_COUNT);
}

Colour ink_ramp(double fraction)
{
    static const Colour ramp[] = {{12, 8, 48},    {74, 18, 120},   {146, 40, 128}, {214, 68, 104},
                                  {250, 128, 88}, {254, 196, 126}, {252, 250, 196}};
    const size_t gaps = ARRAY_LENGTH(ramp) - 1;
    const double place = fraction * (double)gaps;
    const size_t step = (size_t)clamp_between(place, 0, (double)gaps - 1);
    return colour_mix(ramp[step], ramp[step + 1], place - (double)step);
}
