/* The table of operations, and what each computes. */
#include <math.h>

#include "base/number.h"
#include "expr/graph.h"

static const struct {
    const char *name;
    size_t arity;
} operations[OP_COUNT] = {
    [OP_CONSTANT] = {"constant", 0},
    [OP_SYMBOL] = {"symbol", 0},
    [OP_ADD] = {"+", 2},
    [OP_SUB] = {"-", 2},
    [OP_MUL] = {"*", 2},
    [OP_DIV] = {"/", 2},
    [OP_NEG] = {"-", 1},
    [OP_POW] = {"^", 2},
    [OP_SIN] = {"sin", 1},
    [OP_COS] = {"cos", 1},
    [OP_TAN] = {"tan", 1},
    [OP_ASIN] = {"asin", 1},
    [OP_ACOS] = {"acos", 1},
    [OP_ATAN] = {"atan", 1},
    [OP_ATAN2] = {"atan2", 2},
    [OP_SINH] = {"sinh", 1},
    [OP_COSH] = {"cosh", 1},
    [OP_TANH] = {"tanh", 1},
    [OP_EXP] = {"exp", 1},
    [OP_LOG] = {"log", 1},
    [OP_SQRT] = {"sqrt", 1},
    [OP_ABS] = {"abs", 1},
    [OP_SIGN] = {"sign", 1},
    [OP_MIN] = {"min", 2},
    [OP_MAX] = {"max", 2},
    [OP_FLOOR] = {"floor", 1},
    [OP_MOD] = {"mod", 2},
    [OP_WRAP] = {"wrap", 1},
    [OP_LESS] = {"<", 2},
    [OP_LESS_EQUAL] = {"<=", 2},
    [OP_AND] = {"and", 2},
    [OP_OR] = {"or", 2},
    [OP_IF] = {"if", 3},
};

const char *op_name(Op op)
{
    return operations[op].name;
}

size_t op_arity(Op op)
{
    return operations[op].arity;
}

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

/* Unlike fmin and fmax, `sign`, `min` and `max` pass a NaN on, so that it is noticed. */
double op_evaluate(Op op, double a, double b, double c)
{
    switch (op) {
    case OP_ADD:
        return a + b;
    case OP_SUB:
        return a - b;
    case OP_MUL:
        return a * b;
    case OP_DIV:
        return a / b;
    case OP_NEG:
        return -a;
    case OP_POW:
        return pow(a, b);
    case OP_SIN:
        return sin(a);
    case OP_COS:
        return cos(a);
    case OP_TAN:
        return tan(a);
    case OP_ASIN:
        return asin(a);
    case OP_ACOS:
        return acos(a);
    case OP_ATAN:
        return atan(a);
    case OP_ATAN2:
        return atan2(a, b);
    case OP_SINH:
        return sinh(a);
    case OP_COSH:
        return cosh(a);
    case OP_TANH:
        return tanh(a);
    case OP_EXP:
        return exp(a);
    case OP_LOG:
        return log(a);
    case OP_SQRT:
        return sqrt(a);
    case OP_ABS:
        return fabs(a);
    case OP_SIGN:
        return a > 0 ? 1 : a < 0 ? -1 : a;
    case OP_MIN:
        return a < b || isnan(a) ? a : b;
    case OP_MAX:
        return a > b || isnan(a) ? a : b;
    case OP_FLOOR:
        return floor(a);
    case OP_MOD:
        return modulo(a, b);
    case OP_WRAP:
        return wrap(a);
    case OP_LESS:
        return a < b;
    case OP_LESS_EQUAL:
        return a <= b;
    case OP_AND:
        return a != 0 && b != 0;
    case OP_OR:
        return a != 0 || b != 0;
    case OP_IF:
        return a != 0 ? b : c;
    default:
        return NAN;
    }
}
