/* Reading back what was drawn. */
#ifndef PENDULA_TESTS_PICTURE_H
#define PENDULA_TESTS_PICTURE_H

#include "draw/canvas.h"
#include "support/test.h"

/* Without colour. It lasts until the test ends. */
const char *picture_text(const Canvas *canvas);

/* Around the braille dots in cells of that ink; empty if there are none. */
Rectangle picture_bounds(const Canvas *canvas, Ink ink);
Point picture_centre(const Canvas *canvas, Ink ink);
int picture_cell_count(const Canvas *canvas, Ink ink);

/* For writers that take a file: the text lasts until the test ends. */
FILE *capture_open(void);
const char *capture_close(FILE *file);

/* Mostly ordinary numbers, with some that are huge, tiny or not finite. */
double random_awkward(uint64_t *seed);

#endif
