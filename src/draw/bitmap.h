/* A picture in pixels, with a small font of its own, written as PNG. */
#ifndef PENDULA_DRAW_BITMAP_H
#define PENDULA_DRAW_BITMAP_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

typedef struct {
    uint8_t red, green, blue;
} Colour;

typedef struct {
    int width, height;
    Colour *pixels;
} Bitmap;

/* In pixels. The height is that of a capital. */
enum { LETTER_ADVANCE = 12, LETTER_HEIGHT = 14 };

/* It starts white. */
bool bitmap_create(Bitmap *bitmap, int width, int height, Error *error);
void bitmap_free(Bitmap *bitmap);

/* Both leave out what is off the picture. The text is black, from its top left. */
void bitmap_fill(Bitmap *bitmap, int left, int top, int width, int height, Colour colour);
void bitmap_text(Bitmap *bitmap, int left, int top, const char *text);

/* Both fail, naming libpng, in a build without it. */
bool bitmap_check_png(Error *error);
bool bitmap_write_png(const Bitmap *bitmap, FILE *file, Error *error);

#endif
