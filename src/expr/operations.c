#include "expr/operations.h"

#include <math.h>

#include "base/number.h"

#define OP_ROW(op, value, ...) [op] = {.rank = __VA_ARGS__},
const OpTraits op_traits[OP_COUNT] = {OPERATIONS(OP_ROW)};

/* The result has the divisor's sign. */
static double modulo(double a, double b)
{
    double rest = fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static double wrap(double angle)
{
    double rest = remainder(angle, 2 * NUMBER_PI);
    return rest <= -NUMBER_PI ? NUMBER_PI : rest;
}

double op_evaluate(Op op, double a, double b, double c)
{
#define OP_CASE(op, value, ...)                                                                    \
    case op:                                                                                       \
        return (value);
    switch (op) {
        OPERATIONS(OP_CASE) /* NOLINT(bugprone-branch-clone): no leaf has a value */
    }
    return NAN;
}
