/* Numbers of twice a double's precision, as the unevaluated sum of two doubles (Dekker, 1971). The
 * spare bits let 1e-12 + sin(a)^2 get its 1e-12 back from (0.5 + 1e-12) - cos(2 a)/2. A long double
 * would not do: its width differs between systems, and on some it is a plain double. */
#ifndef PENDULA_EXPR_COEFFICIENT_H
#define PENDULA_EXPR_COEFFICIENT_H

#include <math.h>

typedef struct {
    double high; /* the nearest double; not finite after an overflow */
    double low;
} Coefficient;

static inline Coefficient coefficient_of(double value)
{
    return (Coefficient){value, 0};
}

/* Knuth's two-sum, which is exact. */
static inline Coefficient coefficient_of_sum(double a, double b)
{
    const double sum = a + b, from_b = sum - a;
    return (Coefficient){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* `factor` is a power of two, of either sign. */
static inline Coefficient coefficient_scale(Coefficient a, double factor)
{
    return (Coefficient){a.high * factor, a.low * factor};
}

static inline Coefficient coefficient_add(Coefficient a, Coefficient b)
{
    const Coefficient highs = coefficient_of_sum(a.high, b.high);
    const Coefficient lows = coefficient_of_sum(a.low, b.low);
    const Coefficient most = coefficient_of_sum(highs.high, highs.low + lows.high);
    return coefficient_of_sum(most.high, most.low + lows.low);
}

static inline Coefficient coefficient_multiply(Coefficient a, Coefficient b)
{
    const double product = a.high * b.high, rounding = fma(a.high, b.high, -product);
    return coefficient_of_sum(product, rounding + (a.high * b.low + a.low * b.high));
}

static inline Coefficient coefficient_divide(Coefficient a, Coefficient b)
{
    const double quotient = a.high / b.high;
    const Coefficient rest = coefficient_add(a, coefficient_multiply(b, coefficient_of(-quotient)));
    return coefficient_of_sum(quotient, rest.high / b.high);
}

static inline int coefficient_compare(Coefficient a, Coefficient b)
{
    if (a.high != b.high)
        return a.high < b.high ? -1 : 1;
    return (a.low > b.low) - (a.low < b.low);
}

#endif
