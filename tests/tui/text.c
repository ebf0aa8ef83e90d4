/* Numbers, the prompt, and text on a surface. */
#include <math.h>
#include <string.h>

#include "support/test.h"
#include "tui/numerals.h"
#include "tui/prompt.h"
#include "tui/style.h"

TEST(figures_keep_three_digits_and_fit_their_field)
{
    assert_string_equal(numeral_reading(0.41234).text, "0.412");
    assert_string_equal(numeral_reading(23.14).text, "23.1");
    assert_string_equal(numeral_reading(-0.0).text, "0");
    assert_string_equal(numeral_reading(3.2e-13).text, "3.2e-13");
    assert_string_equal(numeral_reading(NAN).text, "-");
    assert_string_equal(numeral_setting(6).text, "6.00");
    assert_string_equal(numeral_setting(0.03155).text, "0.03155");
    assert_string_equal(numeral_setting(1.0 / 3).text, "0.33333");
    uint64_t seed = 4;
    for (int i = 0; i < 20000; i++) {
        double value =
            random_between(&seed, -1, 1) * pow(10, random_between(&seed, -9, 9) * (i % 2 ? 1 : 33));
        assert_true(strlen(numeral_reading(value).text) <= NUMERAL_WIDTH);
        assert_true(strlen(numeral_setting(value).text) <= NUMERAL_WIDTH);
    }
}

static const char *typed_over(const char *text, bool is_angle, const Key *keys)
{
    Prompt prompt;
    prompt_open(&prompt, text, is_angle);
    for (; *keys; keys++)
        prompt_edit(&prompt, *keys);
    Text expression = {0};
    prompt_read(&prompt, &expression);
    return test_keep(expression.data);
}

#define KEYS(...) ((const Key[]){__VA_ARGS__, 0})

TEST(typing_replaces_the_text_and_moving_edits_it)
{
    assert_string_equal(typed_over("1.5", false, KEYS('7')), "7");
    assert_string_equal(typed_over("1.5", false, KEYS(PRESS_HOME, '2', '*')), "2*1.5");
    assert_string_equal(typed_over("2*θ", false, KEYS(PRESS_BACKSPACE, 'x')), "2*x");
    assert_string_equal(typed_over("aθb", false, KEYS(PRESS_LEFT, PRESS_LEFT, PRESS_DELETE)), "ab");
    assert_string_equal(typed_over("a + bc", false, KEYS(WITH_CONTROL | 'w', 'd')), "a + d");
}

TEST(only_a_bare_number_typed_over_an_angle_is_in_degrees)
{
    assert_string_equal(typed_over("23.1deg", true, KEYS('4', '5')), "45deg");
    assert_string_equal(typed_over("23.1deg", true, KEYS('p', 'i', '/', '2')), "pi/2");
    assert_string_equal(typed_over("23.1deg", true, KEYS('9', 'd', 'e', 'g')), "9deg");
    assert_string_equal(typed_over("23.1deg", true, KEYS(WITH_CONTROL | 'u', '2')), "2");
}

TEST(text_is_clipped_and_controls_never_reach_a_cell)
{
    Surface surface = {0};
    assert_true(surface_reset(&surface, 8, 1, true));
    Pen pen = pen_at(&surface, (Rect){1, 0, 6, 1}, 0);
    pen_left(&pen, STYLE_PLAIN, "a\033\302\233→long", 20);
    char line[9] = "";
    for (int x = 0; x < 8; x++)
        line[x] = (char)surface.cells[x].code;
    surface_free(&surface);
    assert_string_equal(line, " a?\?>l~ ");
}
