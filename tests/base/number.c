#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/number_decimal.h"
#include "support/test.h"

static double random_double(uint64_t *seed)
{
    double value = NAN;
    while (!isfinite(value)) {
        const uint64_t bits = random_bits(seed);
        memcpy(&value, &bits, sizeof value);
    }
    return value;
}

static void check_scan(const char *text)
{
    char *end;
    const double expected = strtod(text, &end);
    double value = NAN;
    const size_t used = number_scan(text, strlen(text), &value);
    if (used != (size_t)(end - text) || value != expected || !signbit(value) != !signbit(expected))
        fail_with("%s reads as %a in %zu bytes, not as %a", text, value, used, expected);
}

static bool reads_back(uint64_t digits, int exponent, double value)
{
    char text[64];
    snprintf(text, sizeof text, "%llue%d", (unsigned long long)digits, exponent);
    return strtod(text, NULL) == value;
}

/* It reads back; neither neighbour with a digit less does; and it is printf's, where that does. */
static void check_shortest(double value)
{
    const NumberText number = number_text(value);
    if (strtod(number.text, NULL) != value)
        fail_with("%a is written as %s", value, number.text);
    check_scan(number.text);
    const double size = fabs(value);
    const Decimal decimal = decimal_shortest(size);
    if (decimal.digits >= 10 && (reads_back(decimal.digits / 10, decimal.exponent + 1, size) ||
                                 reads_back(decimal.digits / 10 + 1, decimal.exponent + 1, size)))
        fail_with("%s is not the shortest form of %a", number.text, value);

    char digits[32], nearest[64];
    const int count = snprintf(digits, sizeof digits, "%llu", (unsigned long long)decimal.digits);
    snprintf(nearest, sizeof nearest, "%.*e", count - 1, size);
    if (strtod(nearest, NULL) == size &&
        (nearest[0] != digits[0] || strncmp(nearest + 2, digits + 1, (size_t)count - 1) != 0))
        fail_with("%s is further from %a than %s", number.text, value, nearest);
}

TEST(numbers_are_written_as_people_write_them)
{
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0"},
                 {-0.0, "-0"},
                 {0.07, "0.07"},
                 {0.1 + 0.2, "0.30000000000000004"},
                 {-2.5, "-2.5"},
                 {100000, "100000"},
                 {100000.01, "100000.01"},
                 {1e-4, "0.0001"},
                 {1.5e-5, "1.5e-5"},
                 {1e15, "1000000000000000"},
                 {1e16, "1e16"},
                 {1e23, "1e23"},
                 {5e-324, "5e-324"},
                 {DBL_MAX, "1.7976931348623157e308"},
                 {-DBL_MIN, "-2.2250738585072014e-308"},
                 {-INFINITY, "-inf"},
                 {NAN, "nan"}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        assert_string_equal(number_text(cases[i].value).text, cases[i].text);
}

TEST(random_doubles_take_their_shortest_form)
{
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        check_shortest(random_double(&seed));
        check_shortest(random_between(&seed, -10, 10));
        check_shortest((double)(1 + random_bits(&seed) % 10000000) / 1000);
    }
}

TEST(powers_of_two_and_their_neighbours_take_their_shortest_form)
{
    for (int power = -1073; power <= 1023; power++) {
        const double value = ldexp(1, power);
        check_shortest(value);
        check_shortest(nextafter(value, 0));
        check_shortest(nextafter(value, INFINITY));
    }
}

TEST(random_decimals_are_read_as_strtod_reads_them)
{
    uint64_t seed = 2;
    for (int i = 0; i < 40000; i++) {
        char text[64];
        const size_t count = 1 + random_bits(&seed) % 26, point = random_bits(&seed) % 26;
        for (size_t k = 0; k <= count; k++)
            text[k] = (char)(k == point ? '.' : '0' + random_bits(&seed) % 10);
        snprintf(text + count + 1, 16, "e%d", (int)(random_bits(&seed) % 700) - 350);
        check_scan(text);
    }
}

TEST(ties_and_the_digits_far_behind_them_are_read_exactly)
{
    static const char *const cases[] = {"9007199254740993",
                                        "9007199254740995",
                                        "9007199254740992.5",
                                        "4503599627370496.5",
                                        "4503599627370497.5",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "1.7976931348623158e308",
                                        "1.7976931348623159e308",
                                        "-0.000000000000000000000000",
                                        "0.00000000000000000000000123",
                                        "1e99999999999999999999",
                                        "1e-99999999999999999999",
                                        "+.5",
                                        "5.",
                                        "1e",
                                        "1e+x",
                                        "2E3,"};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        check_scan(cases[i]);
    check_scan(test_format("9007199254740993.%01000d", 0));
    check_scan(test_format("9007199254740993.%01000d", 1));
}

TEST(only_whole_finite_decimals_are_parsed)
{
    static const char *const refused[] = {"",     "-",     ".",  "nan", "inf",
                                          "0x10", "1e999", "1 ", " 1",  "1,5"};
    double value = 7;
    for (size_t i = 0; i < ARRAY_LENGTH(refused); i++)
        assert_false(number_parse(refused[i], &value));
    assert_true(value == 7);
    assert_int_equal(number_scan("12345", 3, &value), 3);
    assert_true(value == 123);
}

TEST(rounded_and_fixed_forms_follow_printf)
{
    assert_string_equal(number_rounded(1234.5678, 6).text, "1234.57");
    assert_string_equal(number_rounded(-3e-13, 2).text, "-3e-13");
    assert_string_equal(number_fixed(2.5, 2).text, "2.50");
    assert_string_equal(number_fixed(1e300, 2).text, "1e300");
}

enum { LIMBS = 48, POINT_LIMB = 46 };

/* The 128 bits from the leading one, plus one if any lower bit is set. */
static Wide leading_bits(const uint32_t *limbs)
{
    Wide leading = {0, 0};
    bool has_rest = false;
    for (int bit = 32 * LIMBS - 1; bit >= 0; bit--) {
        const uint64_t set = (limbs[bit / 32] >> (bit % 32)) & 1;
        if (leading.high >> 63)
            has_rest |= set != 0;
        else
            leading = (Wide){2 * leading.high + (leading.low >> 63), 2 * leading.low + set};
    }
    leading.low += has_rest;
    return leading;
}

static void check_power(const uint32_t *limbs, int power)
{
    const Wide expected = leading_bits(limbs), entry = decimal_powers[power - DECIMAL_MIN_POWER];
    if (entry.high != expected.high || entry.low != expected.low)
        fail_with("the table is wrong at 10^%d", power);
}

TEST(the_table_holds_the_powers_of_ten)
{
    uint32_t large[LIMBS] = {[4] = 1}, small[LIMBS] = {[POINT_LIMB] = 1};
    for (int power = 0; power <= DECIMAL_GREATEST_POWER; power++) {
        check_power(large, power);
        if (-power >= DECIMAL_MIN_POWER)
            check_power(small, -power);
        uint64_t carry = 0, rest = 0;
        for (int i = 0; i < LIMBS; i++) {
            carry = 10 * (uint64_t)large[i] + (carry >> 32);
            large[i] = (uint32_t)carry;
            rest = (rest % 10 << 32) + small[LIMBS - 1 - i];
            small[LIMBS - 1 - i] = (uint32_t)(rest / 10);
        }
    }
}
