/* The form that a picture takes: text that suits the terminal, or the format that a path names. */
#ifndef PENDULA_CLI_PICTURE_H
#define PENDULA_CLI_PICTURE_H

#include "draw/chart.h"
#include "draw/chart_sheet.h"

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
/* True if the path names an SVG or a PNG file, and then gives which. */
bool picture_format(const char *path, SheetFormat *format);
/* Refuses a PNG file in a build that cannot write one, before the work is done. */
bool picture_check(const char *path, Error *error);

#endif
