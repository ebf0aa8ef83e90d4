#include <string.h>

#include "draw/marks.h"
#include "picture.h"

static const char *line_as(Glyphs glyphs, int columns, int rows, Point from, Point to)
{
    Canvas canvas = {0};
    assert_true(canvas_reset(&canvas, columns, rows, glyphs));
    canvas_line(&canvas, from, to, INK_ROD);
    const char *text = picture_text(&canvas);
    canvas_free(&canvas);
    return text;
}

TEST(dots_resolve_to_each_glyph_set)
{
    assert_string_equal(line_as(GLYPHS_BRAILLE, 3, 1, (Point){0, 0}, (Point){3, 3}), "⠑⢄\n");
    assert_string_equal(line_as(GLYPHS_BLOCKS, 3, 1, (Point){0, 0}, (Point){3, 3}), "▀▄\n");
    assert_string_equal(line_as(GLYPHS_BLOCKS, 2, 1, (Point){3, 0}, (Point){3, 3}), " ▐\n");
}

TEST(ascii_lines_follow_their_slope)
{
    assert_string_equal(line_as(GLYPHS_ASCII, 3, 3, (Point){0, 0}, (Point){5, 11}),
                        "\\\n \\\n  \\\n");
    assert_string_equal(line_as(GLYPHS_ASCII, 3, 3, (Point){0, 11}, (Point){5, 0}), "  /\n /\n/\n");
    assert_string_equal(line_as(GLYPHS_ASCII, 3, 2, (Point){2, 0}, (Point){2, 7}), " |\n |\n");
    assert_string_equal(line_as(GLYPHS_ASCII, 3, 1, (Point){0, 1}, (Point){5, 1}), "---\n");
    assert_string_equal(line_as(GLYPHS_ASCII, 4, 1, (Point){0, 3}, (Point){7, 0}), "_.-'\n");
}

TEST(a_line_from_far_away_keeps_its_direction)
{
    assert_string_equal(line_as(GLYPHS_BRAILLE, 3, 1, (Point){1e300, 1e300}, (Point){0, 0}),
                        "⠑⢄\n");
    assert_string_equal(line_as(GLYPHS_BRAILLE, 3, 1, (Point){NAN, 0}, (Point){0, 0}), "\n");
    assert_string_equal(line_as(GLYPHS_BRAILLE, 3, 1, (Point){-9, 2}, (Point){2, -9}), "\n");
}

TEST(text_lets_no_control_or_wide_character_through)
{
    Canvas canvas = {0};
    canvas_reset(&canvas, 8, 1, GLYPHS_BRAILLE);
    assert_int_equal(canvas_text(&canvas, -1, 0, "xa\033\xc2\x9b\xff漢θ", INK_TEXT), 6);
    assert_string_equal(picture_text(&canvas), "a????θ\n");
    canvas_reset(&canvas, 8, 1, GLYPHS_ASCII);
    canvas_text(&canvas, 0, 0, "θ1", INK_TEXT);
    assert_string_equal(picture_text(&canvas), "?1\n");
    canvas_free(&canvas);
}

TEST(colour_ends_with_each_line)
{
    Canvas canvas = {0};
    canvas_reset(&canvas, 4, 1, GLYPHS_ASCII);
    canvas_text(&canvas, 0, 0, "ab", INK_BOB);
    FILE *file = capture_open();
    canvas_print(&canvas, file, true);
    assert_string_equal(capture_close(file),
                        test_format("\033[38;5;%dmab\033[39m\n", ink_style(INK_BOB).colour_256));
    canvas_free(&canvas);
}

TEST(glyph_sets_are_found_by_name)
{
    Error error;
    Glyphs glyphs;
    assert_ok(glyphs_find("blocks", &glyphs, &error), &error);
    assert_string_equal(glyphs_name(glyphs), "blocks");
    assert_false(glyphs_find("braile", &glyphs, &error));
    assert_contains(error.message, "did you mean 'braille'");
}

TEST(discs_are_round)
{
    Canvas canvas = {0};
    canvas_reset(&canvas, 40, 20, GLYPHS_BRAILLE);
    mark_disc(&canvas, (Point){30.3, 41.8}, 12, INK_BOB);
    Rectangle bounds = picture_bounds(&canvas, INK_BOB);
    assert_near(bounds.high.x - bounds.low.x, 24, 0);
    assert_near(bounds.high.y - bounds.low.y, 24, 0);
    assert_int_equal(canvas_glyph(&canvas, 9, 7).code, ' ');
    canvas_free(&canvas);
}

TEST(marks_take_any_numbers_and_stay_in_their_glyph_set)
{
    uint64_t seed = 3;
    Canvas canvas = {0};
    for (int i = 0; i < 3000; i++) {
        double v[6];
        for (int k = 0; k < 6; k++)
            v[k] = random_awkward(&seed);
        Point a = {v[0], v[1]}, b = {v[2], v[3]};
        assert_true(canvas_reset(&canvas, i % 13, i % 7, (Glyphs)(i % GLYPHS_COUNT)));
        canvas_line(&canvas, a, b, INK_ROD);
        canvas_dotted_line(&canvas, a, b, 2, INK_ROD);
        mark_disc(&canvas, a, v[4], INK_ROD);
        mark_circle(&canvas, b, v[5], INK_ROD);
        mark_bar(&canvas, a, b, v[4], v[5], INK_ROD);
        mark_coil(&canvas, a, b, 3, v[4], INK_ROD);
        mark_panel(&canvas, (Rectangle){a, b}, INK_ROD);
        mark_hatched(&canvas, a, b, 4, 2, INK_ROD);
        mark_arrowhead(&canvas, a, b, INK_ROD);
        mark_burst(&canvas, a, v[4], INK_ROD);
        mark_label(&canvas, a, b, "label", INK_ROD);
        for (int cell = 0; cell < canvas.columns * canvas.rows; cell++) {
            uint32_t code =
                canvas_glyph(&canvas, cell % canvas.columns, cell / canvas.columns).code;
            assert_true(code >= ' ' && code != 0x2800 &&
                        (code < 127 || canvas.glyphs != GLYPHS_ASCII));
        }
    }
    canvas_free(&canvas);
}
