#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number_decimal.h"

enum {
    DOUBLE_DIGITS = 17,
    WORD_DIGITS = 19,        /* always fit in 64 bits */
    DECIDING_DIGITS = 768,   /* the longest decimal that lies midway between two doubles */
    EXPONENT_LIMIT = 1 << 28 /* beyond any double, whatever digits come before it */
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Writes backwards from `end`, and returns the start. */
static char *write_digits(uint64_t digits, char *end)
{
    for (; digits >= 100; digits /= 100) {
        unsigned pair = (unsigned)(digits % 100);
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    *--end = (char)('0' + digits % 10);
    if (digits >= 10)
        *--end = (char)('0' + digits / 10);
    return end;
}

static char *put(char *at, const char *bytes, ptrdiff_t count)
{
    memcpy(at, bytes, (size_t)count);
    return at + count;
}

/* The first `whole` digits, then any others after a point. */
static char *put_with_point(char *at, const char *digits, ptrdiff_t count, ptrdiff_t whole)
{
    at = put(at, digits, whole);
    if (count == whole)
        return at;
    *at++ = '.';
    return put(at, digits + whole, count - whole);
}

static char *put_decimal(char *at, Decimal decimal)
{
    static const char zeros[] = "0.0000000000000000";
    char buffer[WORD_DIGITS + 1], *end = buffer + sizeof buffer;
    const char *digits = write_digits(decimal.digits, end);
    ptrdiff_t count = end - digits, whole = count + decimal.exponent;

    if (whole < -3 || whole >= DOUBLE_DIGITS) {
        at = put_with_point(at, digits, count, 1);
        *at++ = 'e';
        if (whole < 0)
            *at++ = '-';
        digits = write_digits((uint64_t)labs(whole - 1), end);
        return put(at, digits, end - digits);
    }
    if (whole <= 0)
        return put(put(at, zeros, 2 - whole), digits, count);
    if (whole > count)
        return put(put(at, digits, count), zeros + 2, whole - count);
    return put_with_point(at, digits, count, whole);
}

size_t number_format(double value, char text[NUMBER_TEXT_SIZE])
{
    char *at = text;
    if (signbit(value) && !isnan(value))
        *at++ = '-';
    if (!isfinite(value))
        at = put(at, isnan(value) ? "nan" : "inf", 3);
    else if (value == 0)
        *at++ = '0';
    else
        at = put_decimal(at, decimal_shortest(fabs(value)));
    *at = '\0';
    return (size_t)(at - text);
}

NumberText number_text(double value)
{
    NumberText number;
    number_format(value, number.text);
    return number;
}

/* Replaces the locale's decimal mark, which may take several bytes, by a point. */
static NumberText with_point(const char *printed)
{
    NumberText number = {{0}};
    size_t length = 0;
    for (; *printed && length + 1 < sizeof number.text; printed++) {
        if (is_digit(*printed) || strchr("+-e", *printed))
            number.text[length++] = *printed;
        else if (length > 0 && number.text[length - 1] != '.')
            number.text[length++] = '.';
    }
    return number;
}

NumberText number_rounded(double value, int significant_digits)
{
    if (!isfinite(value))
        return number_text(value);
    char printed[2 * NUMBER_TEXT_SIZE];
    snprintf(printed, sizeof printed, "%.*g",
             significant_digits < DOUBLE_DIGITS ? significant_digits : DOUBLE_DIGITS, value);
    return with_point(printed);
}

NumberText number_fixed(double value, int decimals)
{
    char printed[NUMBER_TEXT_SIZE];
    if (!isfinite(value) ||
        snprintf(printed, sizeof printed, "%.*f", decimals, value) >= NUMBER_TEXT_SIZE)
        return number_text(value);
    return with_point(printed);
}

NumberText number_trim_exponent(NumberText number)
{
    char *exponent = strchr(number.text, 'e');
    if (exponent)
        snprintf(exponent, sizeof number.text - (size_t)(exponent - number.text), "e%ld",
                 strtol(exponent + 1, NULL, 10));
    return number;
}

/* The digits may wrap around; the caller then reads them again. */
static const char *scan_digits(const char *at, const char *end, uint64_t *digits)
{
    uint64_t sum = *digits;
    for (; at < end && is_digit(*at); at++)
        sum = 10 * sum + (uint64_t)(*at - '0');
    *digits = sum;
    return at;
}

static const char *scan_exponent(const char *start, const char *end, long *exponent)
{
    if (start == end || (*start != 'e' && *start != 'E'))
        return start;
    const char *at = start + 1;
    bool negative = at < end && *at == '-';
    if (at < end && (*at == '-' || *at == '+'))
        at++;
    if (at == end || !is_digit(*at))
        return start;
    long size = 0;
    for (; at < end && is_digit(*at); at++)
        size = size < EXPONENT_LIMIT / 10 ? 10 * size + (*at - '0') : EXPONENT_LIMIT;
    *exponent += negative ? -size : size;
    return at;
}

/* For more digits than a word holds. They reach strtod without their point, and so without the
 * locale. Past the deciding ones, it matters only whether any is not zero. */
static double long_value(const char *at, const char *end, long exponent)
{
    char text[DECIDING_DIGITS + NUMBER_TEXT_SIZE];
    size_t length = 0;
    bool inexact = false;
    for (; at < end; at++) {
        if (*at == '.')
            continue;
        if (length < DECIDING_DIGITS) {
            text[length++] = *at;
        } else {
            inexact |= *at != '0';
            exponent++;
        }
    }
    snprintf(text + length, NUMBER_TEXT_SIZE, "%de%ld", inexact, exponent - 1);
    return strtod(text, NULL);
}

size_t number_scan(const char *text, size_t length, double *value)
{
    const char *end = text + length;
    const char *first = text + (length > 0 && (*text == '-' || *text == '+'));
    uint64_t digits = 0;
    const char *at = scan_digits(first, end, &digits);
    ptrdiff_t count = at - first;
    long exponent = 0;
    if (at < end && *at == '.') {
        const char *fraction = at + 1;
        at = scan_digits(fraction, end, &digits);
        count += at - fraction;
        exponent = fraction - at;
    }
    if (count == 0)
        return 0;
    const char *digits_end = at;
    at = scan_exponent(at, end, &exponent);

    for (; count > WORD_DIGITS && (*first == '0' || *first == '.'); first++)
        count -= *first == '0';
    double size = count <= WORD_DIGITS && labs(exponent) <= EXPONENT_LIMIT
                      ? decimal_value((Decimal){digits, (int)exponent})
                      : long_value(first, digits_end, exponent);
    *value = *text == '-' ? -size : size;
    return (size_t)(at - text);
}

bool number_parse(const char *text, double *value)
{
    size_t length = strlen(text);
    double read = 0;
    if (length == 0 || number_scan(text, length, &read) != length || !isfinite(read))
        return false;
    *value = read;
    return true;
}
