#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "draw/chart.h"
#include "draw/chart_sheet.h"
#include "draw/scale.h"
#include "picture.h"

static const char *labels(double low, double high, bool logarithmic, int wanted)
{
    Scale scale = scale_between(low, high, logarithmic, 0);
    Ticks ticks = scale_ticks(&scale, wanted);
    const char *all = "";
    for (int i = 0; i < ticks.count; i++)
        all = test_format("%s%s%s", all, i ? " " : "", ticks.at[i].label.text);
    return all;
}

static const char *svg_of(const Chart *chart)
{
    FILE *file = capture_open();
    Error error;
    assert_ok(chart_write(chart, SHEET_SVG, file, &error), &error);
    return capture_close(file);
}

static const Point rising[] = {{0, 0}, {5, 2}, {10, 4}}, falling[] = {{0, 4}, {5, 1}, {10, 0}};
static const Series pair[] = {{"up", rising, 3, CURVE_LINE}, {"down", falling, 3, CURVE_LINE}};

TEST(ticks_are_round_and_distinct)
{
    assert_string_equal(labels(-0.35, 0.35, false, 4), "-0.2 0 0.2");
    assert_string_equal(labels(0, 0.3, false, 4), "0 0.1 0.2 0.3");
    assert_string_equal(labels(0, 4e-7, false, 3), "0 2e-7 4e-7");
    assert_string_equal(labels(100000, 100000.02, false, 3), "100000 100000.01 100000.02");
    assert_string_equal(labels(-12, 0, true, 4), "1e-10 1e-5 1");
    assert_string_equal(labels(0, 1, true, 8), "1 2 5 10");
    assert_string_equal(labels(5, 5, false, 3), "4.5 5 5.5");
}

TEST(each_tick_stands_where_its_label_says)
{
    uint64_t seed = 5;
    for (int i = 0; i < 2000; i++) {
        bool logarithmic = i % 2;
        double size = logarithmic ? 30 : pow(10, random_between(&seed, -200, 200));
        double low = size * random_between(&seed, -1, 1);
        Scale scale = scale_between(low, low + size * pow(10, random_between(&seed, -8, 0.5)),
                                    logarithmic, 0);
        Ticks ticks = scale_ticks(&scale, 2 + i % 9);
        assert_true(ticks.count >= 2);
        for (int k = 0; k < ticks.count; k++)
            assert_near(scale_fraction(&scale, strtod(ticks.at[k].label.text, NULL)),
                        ticks.at[k].fraction, 1e-5);
    }
}

TEST(a_chart_has_names_units_ticks_and_a_legend)
{
    Canvas canvas = {0};
    canvas_reset(&canvas, 50, 14, GLYPHS_ASCII);
    chart_draw(&(Chart){"Two", {.name = "t", .unit = "s"}, {.unit = "J"}, pair, .series_count = 2},
               &canvas);
    const char *text = picture_text(&canvas);
    assert_contains(text, "Two  [J]  * up  o down\n");
    assert_contains(text, "t [s]\n");
    assert_contains(text, "4+");
    assert_contains(text, "10\n");
    assert_non_null(strchr(strchr(text, '\n'), '*'));
    assert_non_null(strchr(strchr(text, '\n'), 'o'));
    canvas_free(&canvas);
}

TEST(no_zero_line_is_dotted_among_data_that_are_dots)
{
    Point points[100];
    for (int i = 0; i < 100; i++)
        points[i] = (Point){i, i % 2 ? 1 : -1};
    Canvas canvas = {0};
    for (int are_dots = 0; are_dots < 2; are_dots++) {
        const Series series = {"y", points + (are_dots ? 0 : 98), are_dots ? 100 : 2, CURVE_POINTS};
        canvas_reset(&canvas, 50, 14, GLYPHS_BRAILLE);
        chart_draw(&(Chart){.series = &series, .series_count = 1}, &canvas);
        assert_int_equal(picture_cell_count(&canvas, INK_FAINT) == 0, are_dots);
    }
    canvas_free(&canvas);
}

TEST(a_value_is_drawn_in_the_row_of_its_tick)
{
    const Point points[] = {{0, -1.3}, {5, 0}, {10, 4.4}};
    Canvas canvas = {0};
    for (int rows = 9; rows < 30; rows++) {
        canvas_reset(&canvas, 40, rows, GLYPHS_ASCII);
        chart_draw(&(Chart){.series = &(Series){NULL, points, 3, CURVE_POINTS}, .series_count = 1},
                   &canvas);
        const char *row = strstr(picture_text(&canvas), "0+");
        assert_non_null(row);
        assert_int_equal(row[strcspn(row, "*\n")], '*');
    }
    canvas_free(&canvas);
}

TEST(a_narrow_peak_shows_in_every_glyph_set)
{
    Point points[2000];
    for (int i = 0; i < 2000; i++)
        points[i] = (Point){i, i == 777};
    Canvas canvas = {0};
    for (int glyphs = 0; glyphs < GLYPHS_COUNT; glyphs++) {
        canvas_reset(&canvas, 15, 10, (Glyphs)glyphs);
        chart_draw(&(Chart){.series = &(Series){NULL, points, 2000, CURVE_LINE}, .series_count = 1},
                   &canvas);
        assert_int_not_equal(canvas_glyph(&canvas, 5, 0).code, ' ');
    }
    canvas_free(&canvas);
}

TEST(a_sweeping_chart_changes_few_cells)
{
    enum { FRAMES = 900 };
    Point points[FRAMES];
    Canvas frames[2] = {0};
    ChartMemory memory = {0};
    int changed = 0;
    for (size_t i = 0; i < FRAMES; i++) {
        points[i] = (Point){(double)i / 30, sin((double)i / 10)};
        Series series = {NULL, points, i + 1, CURVE_LINE};
        canvas_reset(&frames[i % 2], 50, 7, GLYPHS_BRAILLE);
        chart_draw(&(Chart){.series = &series, .series_count = 1, .sweep = 10, .memory = &memory},
                   &frames[i % 2]);
        for (int cell = 0; cell < 50 * 7 && i >= FRAMES / 3; cell++)
            changed += canvas_glyph(&frames[0], cell % 50, cell / 50).code !=
                       canvas_glyph(&frames[1], cell % 50, cell / 50).code;
    }
    assert_in_range(changed, FRAMES / 3, 2 * FRAMES);
    canvas_free(&frames[0]);
    canvas_free(&frames[1]);
}

TEST(svg_names_are_escaped_text)
{
    Series series[] = {{"a<b&c\033\xff", rising, 3, CURVE_LINE}, pair[1]};
    const char *svg =
        svg_of(&(Chart){.x = {.name = "θ", .unit = "rad"}, .series = series, .series_count = 2});
    assert_contains(svg, ">a&lt;b&amp;c?"
                         "?</text>");
    assert_contains(svg, ">θ [rad]</text>");
    assert_contains(svg, "</svg>\n");
}

TEST(an_svg_line_is_broken_at_a_gap)
{
    const Point points[] = {{0, 0}, {1, 1}, {NAN, NAN}, {2, 0}, {3, 1}};
    const char *svg =
        svg_of(&(Chart){.series = &(Series){NULL, points, 5, CURVE_LINE}, .series_count = 1});
    int moves = 0;
    for (const char *at = strstr(svg, "stroke-width=\"1.5\""); *at != '>'; at++)
        moves += *at == 'M';
    assert_int_equal(moves, 2);
}

TEST(charts_take_any_numbers_at_any_size)
{
    uint64_t seed = 6;
    Canvas canvas = {0};
    ChartMemory memory = {0};
    for (int i = 0; i < 1500; i++) {
        Point points[4];
        for (int k = 0; k < 4; k++)
            points[k] = (Point){random_awkward(&seed), random_awkward(&seed)};
        Series series[] = {{"a", points, (size_t)i % 5, (CurveStyle)(i % 3)}, pair[0]};
        Chart chart = {.x = {.logarithmic = i % 7 == 0, .high = i % 11 ? 0 : random_awkward(&seed)},
                       .y = {.logarithmic = i % 4 == 0, .low = i % 13 ? 0 : random_awkward(&seed)},
                       .series = series,
                       .series_count = (size_t)i / 7 % 3,
                       .sweep = i % 17 ? 0 : random_awkward(&seed),
                       .memory = i % 2 ? &memory : NULL};
        canvas_reset(&canvas, i ? i % 41 : 500, i ? i % 19 : 200, (Glyphs)(i / 3 % GLYPHS_COUNT));
        chart_draw(&chart, &canvas);
        const char *text = i % 5 == 2 ? svg_of(&chart) : picture_text(&canvas);
        if (strstr(text, "nan") || strstr(text, "inf"))
            fail_with("chart %d:\n%s", i, text);
    }
    canvas_free(&canvas);
}
