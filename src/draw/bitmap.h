/* A picture in pixels, written as PNG. */
#ifndef PENDULA_DRAW_BITMAP_H
#define PENDULA_DRAW_BITMAP_H

#include <stdio.h>

#include "base/error.h"
#include "draw/colour.h"

typedef struct {
    int width, height;
    Colour *pixels;
} Bitmap;

bool bitmap_create(Bitmap *bitmap, int width, int height, Colour ground, Error *error);
void bitmap_free(Bitmap *bitmap);

static inline Colour *bitmap_row(const Bitmap *bitmap, int y)
{
    return bitmap->pixels + (size_t)y * (size_t)bitmap->width;
}

/* It leaves out what is off the picture. */
void bitmap_fill(Bitmap *bitmap, int left, int top, int width, int height, Colour colour);

/* Both fail, naming libpng, in a build without it. */
bool bitmap_check_png(Error *error);
bool bitmap_write_png(const Bitmap *bitmap, FILE *file, Error *error);

#endif
