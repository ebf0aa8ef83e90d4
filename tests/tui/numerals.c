#include "tui/numerals.h"

#include <math.h>
#include <string.h>

#include "support/test.h"

TEST(numerals_keep_three_digits_and_fit_their_field)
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
