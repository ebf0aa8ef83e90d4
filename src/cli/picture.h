/* The size, glyphs and colour of a picture that is printed as text. */
#ifndef PENDULA_CLI_PICTURE_H
#define PENDULA_CLI_PICTURE_H

#include "draw/chart.h"

typedef struct {
    int columns, rows;
    Glyphs glyphs;
    bool colour;
} Picture;

/* Fills a terminal but for the prompt's line. Anywhere else it is plain braille, of the size that
 * COLUMNS and LINES give, or else 80 x 24. */
Picture picture_for(FILE *file);

/* Write errors are left on the file. */
bool picture_print_chart(Picture picture, const Chart *chart, FILE *file, Error *error);

/* For choosing a picture's format. `extension` has its dot, and `path` may be NULL. */
bool picture_has_extension(const char *path, const char *extension);

#endif
