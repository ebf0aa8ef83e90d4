#include "tui/prompt.h"

#include "support/test.h"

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
