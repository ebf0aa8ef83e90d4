#include "picture.h"

#include <float.h>

#include "base/array.h"

FILE *capture_open(void)
{
    FILE *file = fopen("captured", "w");
    assert_non_null(file);
    return file;
}

const char *capture_close(FILE *file)
{
    assert_int_equal(fclose(file), 0);
    return test_read_file("captured");
}

const char *picture_text(const Canvas *canvas)
{
    FILE *file = capture_open();
    canvas_print(canvas, file, false);
    return capture_close(file);
}

Rectangle picture_bounds(const Canvas *canvas, Ink ink)
{
    /* Unicode's numbering of braille dots. */
    static const Point dots[8] = {{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}};
    Rectangle bounds = RECTANGLE_EMPTY;
    for (int row = 0; row < canvas->rows; row++) {
        for (int column = 0; column < canvas->columns; column++) {
            Glyph glyph = canvas_glyph(canvas, column, row);
            for (int bit = 0; bit < 8 && glyph.ink == ink && glyph.code >> 8 == 0x28; bit++) {
                if (glyph.code >> bit & 1)
                    rectangle_include(&bounds,
                                      point_along(dots[bit], (Point){2 * column, 4 * row}, 1));
            }
        }
    }
    return bounds;
}

Point picture_centre(const Canvas *canvas, Ink ink)
{
    Rectangle bounds = picture_bounds(canvas, ink);
    return point_along(bounds.low, point_minus(bounds.high, bounds.low), 0.5);
}

int picture_cell_count(const Canvas *canvas, Ink ink)
{
    int count = 0;
    for (int row = 0; row < canvas->rows; row++) {
        for (int column = 0; column < canvas->columns; column++) {
            Glyph glyph = canvas_glyph(canvas, column, row);
            count += glyph.code != ' ' && glyph.ink == ink;
        }
    }
    return count;
}

double random_awkward(uint64_t *seed)
{
    static const double awkward[] = {0,    NAN,  INFINITY, DBL_MAX, 1e300,
                                     1e90, 1e18, 3e9,      1e-300,  5e-324};
    if (random_bits(seed) % 3)
        return random_between(seed, -30, 60);
    double value = awkward[random_bits(seed) % ARRAY_LENGTH(awkward)];
    return random_between(seed, -1, 1) < 0 ? -value : value;
}
