/* Colours in files, as sRGB. */
#ifndef PENDULA_DRAW_COLOUR_H
#define PENDULA_DRAW_COLOUR_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint8_t red, green, blue;
} Colour;

typedef enum { GROUND_LIGHT, GROUND_DARK, GROUND_COUNT } Ground;

/* From 0xRRGGBB. */
static inline Colour colour_from_code(uint32_t code)
{
    return (Colour){(uint8_t)(code >> 16), (uint8_t)(code >> 8), (uint8_t)code};
}

static inline uint32_t colour_code(Colour colour)
{
    return (uint32_t)colour.red << 16 | (uint32_t)colour.green << 8 | colour.blue;
}

static inline bool colour_equal(Colour a, Colour b)
{
    return a.red == b.red && a.green == b.green && a.blue == b.blue;
}

static inline uint8_t colour_mix_channel(uint8_t from, uint8_t to, double share)
{
    const double rounded_up = from + share * (to - from) + 0.5;
    return (uint8_t)rounded_up;
}

/* `share` is from 0, for `from`, to 1. */
static inline Colour colour_mix(Colour from, Colour to, double share)
{
    return (Colour){colour_mix_channel(from.red, to.red, share),
                    colour_mix_channel(from.green, to.green, share),
                    colour_mix_channel(from.blue, to.blue, share)};
}

#endif
