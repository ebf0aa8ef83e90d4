/* The shapes of the font's characters, on a grid of LETTER_EM to the em. The middle of the pen runs
 * along 0 for the baseline, 26 for the top of an x, 36 for a capital's and -12 for a descender.
 *
 * An outline opens with two digits, the room to leave on its left and on its right. Steps follow,
 * each a letter and the place it leads to:
 *
 *     m x y           lifts the pen there; a place with no letter is reached by a straight line
 *     h x y, v x y    a quarter of an ellipse, which sets out horizontally or vertically
 *     c a b c d x y   a cubic Bezier curve
 *     o x y           a dot
 *
 * An accent is centred on 0 and has no room. One that goes above is measured from the letter's top.
 */
#ifndef PENDULA_DRAW_LETTERS_H
#define PENDULA_DRAW_LETTERS_H

#include <stdbool.h>
#include <stdint.h>

enum { LETTER_EM = 56 };

typedef struct {
    const char *outline; /* NULL if the font lacks it */
    const char *accent;  /* or NULL */
    double scale, rise;  /* of an index or a small capital */
    bool combines;       /* it is an accent for the letter before */
} Letter;

Letter letter_find(uint32_t code);

#endif
