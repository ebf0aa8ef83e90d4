#include "config.h"

#include "draw/bitmap.h"

#include <stdlib.h>
#include <string.h>

#ifdef HAVE_LIBPNG
#include <png.h>
#endif

bool bitmap_create(Bitmap *bitmap, int width, int height, Colour ground, Error *error)
{
    *bitmap = (Bitmap){width, height, malloc((size_t)width * (size_t)height * sizeof(Colour))};
    if (!bitmap->pixels)
        return error_no_memory(error);
    bitmap_fill(bitmap, 0, 0, width, height, ground);
    return true;
}

void bitmap_free(Bitmap *bitmap)
{
    free(bitmap->pixels);
    *bitmap = (Bitmap){0};
}

void bitmap_fill(Bitmap *bitmap, int left, int top, int width, int height, Colour colour)
{
    const int right = left + width < bitmap->width ? left + width : bitmap->width;
    const int bottom = top + height < bitmap->height ? top + height : bitmap->height;
    left = left > 0 ? left : 0;
    top = top > 0 ? top : 0;
    if (left >= right || top >= bottom)
        return;
    Colour *first = bitmap_row(bitmap, top) + left;
    for (int x = 0; x < right - left; x++)
        first[x] = colour;
    for (int y = top + 1; y < bottom; y++)
        memcpy(bitmap_row(bitmap, y) + left, first, (size_t)(right - left) * sizeof *first);
}

#ifdef HAVE_LIBPNG

bool bitmap_check_png(Error *error)
{
    (void)error;
    return true;
}

bool bitmap_write_png(const Bitmap *bitmap, FILE *file, Error *error)
{
    _Static_assert(sizeof(Colour) == 3, "libpng reads packed pixels");
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)bitmap->width,
                       .height = (png_uint_32)bitmap->height,
                       .format = PNG_FORMAT_RGB};
    if (!png_image_write_to_stdio(&image, file, 0, bitmap->pixels, 0, NULL))
        return error_set(error, ERROR_FAILED, "cannot write the PNG: %s", image.message);
    return true;
}

#else

bool bitmap_check_png(Error *error)
{
    return error_set(error, ERROR_FAILED,
                     "this build has no libpng: install libpng-dev and build pendula again");
}

bool bitmap_write_png(const Bitmap *bitmap, FILE *file, Error *error)
{
    (void)bitmap;
    (void)file;
    return bitmap_check_png(error);
}

#endif
