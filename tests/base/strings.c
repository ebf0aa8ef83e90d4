#include "support/test.h"

#include <string.h>

#include "base/array.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/utf8.h"

static const char *nearest(const char *typed)
{
    const char *const known[] = {"beta", "theta", "theta_dot", "m", "M", "cart-spring"};
    Suggestion suggestion = {.typed = typed};
    for (size_t i = 0; i < ARRAY_LENGTH(known); i++)
        suggestion_consider(&suggestion, known[i]);
    return suggestion.best ? suggestion.best : "";
}

TEST(slips_suggest_the_nearest_name)
{
    assert_string_equal(nearest("thtea"), "theta");
    assert_string_equal(nearest("THETA"), "theta");
    assert_string_equal(nearest("thetadot"), "theta_dot");
    assert_string_equal(nearest("cart"), "cart-spring");
    assert_string_equal(nearest("m1"), "m");
    assert_string_equal(nearest("q"), "");
    assert_string_equal(nearest("gravity"), "");
}

TEST(utf8_has_the_standard_forms)
{
    const struct {
        uint32_t code;
        const char *bytes;
    } forms[] = {
        {'a', "a"}, {0x3B8, "\xCE\xB8"}, {0x2212, "\xE2\x88\x92"}, {0x1D70B, "\xF0\x9D\x9C\x8B"}};
    for (size_t i = 0; i < ARRAY_LENGTH(forms); i++) {
        char bytes[UTF8_MAX_BYTES + 1] = "";
        uint32_t code = 0;
        const size_t size = utf8_encode(forms[i].code, bytes);
        assert_string_equal(bytes, forms[i].bytes);
        assert_int_equal(utf8_decode(forms[i].bytes, size, &code), size);
        assert_int_equal(code, forms[i].code);
    }
}

TEST(messages_hold_no_terminal_controls)
{
    Error error;
    error_format(&error, ERROR_INPUT, "%s", "a\033[2J\t\xC2\x9B \xC0\x9B \xCE\xB8\n\xE2\x88");
    error_format_prefix(&error, "line %d: ", 3);
    assert_string_equal(error.message, "line 3: a?[2J ?? ?? \xCE\xB8\n??");
    assert_int_equal(error.kind, ERROR_INPUT);
}

TEST(a_file_past_the_limit_is_refused)
{
    Text text = {0};
    Error error;
    test_write_file("five", "12345");
    assert_ok(text_read_file(&text, "five", 5, &error), &error);
    assert_string_equal(text_string(&text), "12345");
    assert_false(text_read_file(&text, "five", 4, &error));
    assert_contains(error.message, "too large");
    assert_false(text_read_file(&text, ".", 4, &error));
    assert_contains(error.message, "directory");
    text_free(&text);
}
