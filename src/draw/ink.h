/* Inks name what a mark means, and one table gives each its colours. */
#ifndef PENDULA_DRAW_INK_H
#define PENDULA_DRAW_INK_H

#include <stddef.h>

#include "draw/colour.h"

enum { INK_SERIES_COUNT = 8, INK_STRENGTHS = 16 };

typedef enum {
    INK_TEXT,
    INK_FAINT, /* grids and shadows */
    INK_FRAME, /* axes, walls and tracks */
    INK_ROD,
    INK_SPRING,
    INK_BODY,
    INK_BOB,
    INK_TRAIL,
    INK_FORCE,
    INK_INPUT,
    INK_FLASH,
    INK_SERIES, /* the first of INK_SERIES_COUNT, for curves and ghosts */
    INK_COUNT = INK_SERIES + INK_SERIES_COUNT
} Ink;

enum { INK_DEFAULT_COLOUR = -1 };

/* The terminal's colours read on both dark and light backgrounds. */
typedef struct {
    short colour_256, colour_8;      /* or INK_DEFAULT_COLOUR, the terminal's own */
    uint32_t in_files[GROUND_COUNT]; /* 0xRRGGBB */
} InkStyle;

InkStyle ink_style(Ink ink);
Colour ink_colour(Ink ink, Ground ground);
/* From the ground itself at 0 to the whole ink at INK_STRENGTHS. A GIF has each of these. */
Colour ink_thinned(Ink ink, Ground ground, int strength);
Colour ground_colour(Ground ground);
/* Wraps round after the last. */
Ink ink_series(size_t index);
/* The colour of a value from 0 to 1. It grows steadily lighter, so it reads without colour vision.
 */
Colour ink_ramp(double fraction);

#endif
