#include "base/number_decimal.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023, GREATEST_BIASED_EXPONENT = 2046 };

#define HIDDEN_BIT (UINT64_C(1) << FRACTION_BITS)

static Wide multiply(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    __uint128_t product = (__uint128_t)a * b;
    return (Wide){(uint64_t)(product >> 64), (uint64_t)product};
#else
    uint64_t a_low = a & UINT32_MAX, a_high = a >> 32, b_low = b & UINT32_MAX, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * b_high + (first & UINT32_MAX);
    return (Wide){a_high * b_high + (first >> 32) + (second >> 32), a * b};
#endif
}

/* The upper 128 bits of `factor` times the table's 10^power. */
static Wide scale(uint64_t factor, int power)
{
    Wide entry = decimal_powers[power - DECIMAL_MIN_POWER];
    Wide product = multiply(factor, entry.high);
    uint64_t carry = multiply(factor, entry.low).high;
    product.low += carry;
    product.high += product.low < carry;
    return product;
}

/* The constants are log2(10), log10(2) and log10(4/3) in fixed point, exact over these ranges. */
static int floor_log2_of_ten_to(int power)
{
    return (power * 1741647) >> 19;
}

static int floor_log10_of_two_to(int power, bool times_three_quarters)
{
    return (power * 1262611 - (times_three_quarters ? 524031 : 0)) >> 22;
}

/* Rounding to odd keeps comparisons with even numbers exact. */
static uint64_t scale_to_odd(uint64_t factor, int power)
{
    Wide product = scale(factor, power);
    return product.high | (product.low > 1);
}

/* Giulietti's Schubfach method. The reals that round to the value hold at most one multiple of
 * 10^(k+1) and at least one of 10^k. All three points are in quarters of 10^k. */
static Decimal choose_digits(uint64_t lower, uint64_t exact, uint64_t upper, int k)
{
    uint64_t units = exact / 4, tens = units / 10;
    bool below_fits = lower <= 40 * tens, above_fits = 40 * tens + 40 <= upper;
    if (tens > 0 && below_fits != above_fits)
        return (Decimal){tens + above_fits, k + 1};

    below_fits = lower <= 4 * units;
    above_fits = 4 * units + 4 <= upper;
    if (below_fits != above_fits)
        return (Decimal){units + above_fits, k};

    uint64_t middle = 4 * units + 2;
    return (Decimal){units + (exact > middle || (exact == middle && units % 2 == 1)), k};
}

Decimal decimal_shortest(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int biased = (int)(bits >> FRACTION_BITS);
    uint64_t significand = (bits & (HIDDEN_BIT - 1)) | (biased > 0 ? HIDDEN_BIT : 0);
    int power_of_two = (biased > 0 ? biased : 1) - EXPONENT_BIAS - FRACTION_BITS;

    bool narrow_below = significand == HIDDEN_BIT && biased > 1;
    uint64_t ends_excluded = significand % 2;
    int k = floor_log10_of_two_to(power_of_two, narrow_below);
    int shift = power_of_two + floor_log2_of_ten_to(-k) + 1;
    uint64_t lower = scale_to_odd((4 * significand - 2 + narrow_below) << shift, -k);
    uint64_t exact = scale_to_odd(4 * significand << shift, -k);
    uint64_t upper = scale_to_odd((4 * significand + 2) << shift, -k);

    Decimal decimal = choose_digits(lower + ends_excluded, exact, upper - ends_excluded, k);
    for (; decimal.digits % 10000 == 0; decimal.exponent += 4)
        decimal.digits /= 10000;
    for (; decimal.digits % 10 == 0; decimal.exponent++)
        decimal.digits /= 10;
    return decimal;
}

/* After Eisel and Lemire: the product is off by less than one in its last bit, which decides the
 * rounding unless it lies next to a tie. Declines then, and outside the normal range. */
static bool value_by_table(Decimal decimal, double *value)
{
    if (decimal.exponent < DECIMAL_MIN_POWER || decimal.exponent > DECIMAL_GREATEST_POWER)
        return false;
    int leading_zeros = __builtin_clzll(decimal.digits);
    Wide product = scale(decimal.digits << leading_zeros, decimal.exponent);
    int dropped = 10 + (int)(product.high >> 63);
    uint64_t half = UINT64_C(1) << (dropped - 1), rest = product.high & (2 * half - 1);
    if ((rest == half && product.low <= 1) || (rest == half - 1 && product.low == UINT64_MAX))
        return false;

    int biased = floor_log2_of_ten_to(decimal.exponent) + 1 - leading_zeros + dropped +
                 FRACTION_BITS + EXPONENT_BIAS;
    if (biased < 1 || biased > GREATEST_BIASED_EXPONENT)
        return false;
    /* A carry out of the significand rightly raises the exponent. */
    uint64_t significand = (product.high >> dropped) + (rest >= half);
    uint64_t bits = ((uint64_t)biased << FRACTION_BITS) + significand - HIDDEN_BIT;
    memcpy(value, &bits, sizeof bits);
    return true;
}

double decimal_value(Decimal decimal)
{
    double value = 0;
    if (decimal.digits == 0 || value_by_table(decimal, &value))
        return value;
    /* Without a decimal point, the locale has no say. */
    char text[48];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", decimal.digits, decimal.exponent);
    return strtod(text, NULL);
}
