#include "config.h"

#include "draw/heatmap.h"

#include <stdlib.h>
#include <string.h>

#ifdef HAVE_LIBPNG
#include <png.h>
#endif

#include "picture.h"

/* Lowest at the first x and y, highest at the last of both, and missing at the last x, first y. */
static Heatmap *corners(double first_x, double last_x)
{
    Error error;
    HeatmapSpec spec = {{"w", "rad/s", false, first_x, last_x},
                        {"d", NULL, false, 0, 1},
                        {.name = "t", .unit = "s"},
                        2,
                        2};
    Heatmap *map = heatmap_create(&spec, &error);
    assert_ok(map, &error);
    heatmap_set(map, 0, 0, 0);
    heatmap_set(map, 0, 1, 4);
    heatmap_set(map, 1, 1, 8);
    heatmap_set(map, 1, 0, NAN);
    return map;
}

static const char *shaded(Heatmap *map, int columns, int rows)
{
    FILE *file = capture_open();
    heatmap_print(map, file, columns, rows, GLYPHS_ASCII, false);
    heatmap_destroy(map);
    return capture_close(file);
}

TEST(a_map_without_colour_is_shaded_and_labelled)
{
    const char *text = shaded(corners(1, 2), 40, 12);
    assert_contains(text, "+@@@@@@@@@@  @@ 8\n");
    assert_contains(text, ".....       ");
    assert_true(strstr(text, "@@@@@") < strstr(text, "....."));
    assert_contains(text, "w [rad/s]");
    assert_contains(text, "t [s]");
    assert_contains(text, "blank: none");
    assert_null(strchr(text, '\033'));
}

TEST(a_falling_axis_is_turned_round)
{
    assert_contains(shaded(corners(2, 1), 40, 8), "@@@@@+++++");
}

TEST(a_grid_too_large_to_hold_is_averaged)
{
    Error error;
    const size_t count = 1000000;
    Heatmap *map =
        heatmap_create(&(HeatmapSpec){.x.high = 1, .x_count = count, .y_count = 1}, &error);
    assert_ok(map, &error);
    for (size_t i = 0; i < count; i++)
        heatmap_set(map, i, 0, i < count / 2 ? (double)(i % 2) : 1);
    assert_contains(shaded(map, 40, 8), "++++@@@@");
}

TEST(maps_take_any_numbers_at_any_size)
{
    uint64_t seed = 7;
    for (int i = 0; i < 300; i++) {
        Error error;
        HeatmapSpec spec = {.x = {.low = random_awkward(&seed), .high = random_awkward(&seed)},
                            .value.logarithmic = i % 2,
                            .x_count = (size_t)i % 4,
                            .y_count = (size_t)i % 3};
        Heatmap *map = heatmap_create(&spec, &error);
        assert_ok(map, &error);
        for (size_t k = 0; k < 6; k++)
            heatmap_set(map, k % 3, k / 3, random_awkward(&seed));
        const char *text = shaded(map, i % 50, i % 11);
        assert_true(!strstr(text, "nan") && !strstr(text, "inf"));
    }
}

TEST(a_png_is_lighter_where_the_value_is_higher)
{
    Error error;
    Heatmap *map = corners(1, 2);
    FILE *file = fopen("map.png", "wb");
    assert_non_null(file);
    bool written = heatmap_write_png(map, file, &error);
    assert_int_equal(fclose(file), 0);
    heatmap_destroy(map);
#ifdef HAVE_LIBPNG
    assert_ok(written, &error);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, "map.png"));
    image.format = PNG_FORMAT_GRAY;
    size_t width = image.width, height = image.height;
    unsigned char *grey = test_keep(malloc(width * height));
    assert_true(png_image_finish_read(&image, NULL, grey, 0, NULL));
    const unsigned char *upper = grey + height / 4 * width, *lower = grey + height * 2 / 3 * width;
    assert_true(lower[width / 4] + 50 < upper[width / 4]);
    assert_true(upper[width / 4] + 50 < upper[width * 2 / 3]);
#else
    assert_false(written);
    assert_contains(error.message, "libpng");
#endif
}
