/* Exact conversion between doubles and decimal significands. */
#ifndef PENDULA_BASE_NUMBER_DECIMAL_H
#define PENDULA_BASE_NUMBER_DECIMAL_H

#include <stdint.h>

/* digits * 10^exponent */
typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

/* The fewest digits that read back as `value`, which is finite and positive. */
Decimal decimal_shortest(double value);

/* The nearest double, with ties to even. */
double decimal_value(Decimal decimal);

typedef struct {
    uint64_t high, low;
} Wide;

enum { DECIMAL_MIN_POWER = -292, DECIMAL_GREATEST_POWER = 324 };

/* The leading 128 bits of each power of ten, rounded up. */
extern const Wide decimal_powers[DECIMAL_GREATEST_POWER - DECIMAL_MIN_POWER + 1];

#endif
