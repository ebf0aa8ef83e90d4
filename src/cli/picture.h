/* The size, glyphs and colour of a picture that is printed as text. */
#ifndef PENDULA_CLI_PICTURE_H
#define PENDULA_CLI_PICTURE_H

#include "draw/canvas.h"

typedef struct {
    int columns, rows;
    Glyphs glyphs;
    bool colour;
} Picture;

/* Fills a terminal but for the prompt's line. Anywhere else it is plain braille, of the size that
 * COLUMNS and LINES give, or else 80 x 24. */
Picture picture_for(FILE *file);

#endif
