#include "kernel/interval.h"

#include <math.h>

#include "base/number.h"

static const Interval everything = {-INFINITY, INFINITY};

static Interval between(double a, double b)
{
    return (Interval){fmin(a, b), fmax(a, b)};
}

static Interval hull(Interval a, Interval b)
{
    return (Interval){fmin(a.low, b.low), fmax(a.high, b.high)};
}

static bool is_single(Interval a)
{
    return a.low == a.high;
}

static bool holds_zero(Interval a)
{
    return a.low <= 0 && a.high >= 0;
}

static Interval magnitude(Interval a)
{
    const Interval ends = between(fabs(a.low), fabs(a.high));
    return (Interval){holds_zero(a) ? 0 : ends.low, ends.high};
}

static Interval clip(Interval a, double low, double high)
{
    if (!(a.high >= low && a.low <= high))
        return (Interval){NAN, NAN};
    return (Interval){fmax(a.low, low), fmin(a.high, high)};
}

static Interval monotonic(Op op, Interval a)
{
    return between(op_evaluate(op, a.low, 0, 0), op_evaluate(op, a.high, 0, 0));
}

/* For an operation that is monotonic in each operand while the other is fixed. */
static Interval corners(Op op, Interval a, Interval b)
{
    return hull(between(op_evaluate(op, a.low, b.low, 0), op_evaluate(op, a.low, b.high, 0)),
                between(op_evaluate(op, a.high, b.low, 0), op_evaluate(op, a.high, b.high, 0)));
}

/* Whether it holds phase + n period for some whole n. */
static bool holds_phase(Interval a, double phase, double period)
{
    return floor((a.high - phase) / period) >= ceil((a.low - phase) / period);
}

static Interval sinusoid(Op op, Interval a)
{
    const double crest = op == OP_SIN ? NUMBER_PI / 2 : 0;
    const Interval ends = monotonic(op, a);
    return (Interval){holds_phase(a, crest + NUMBER_PI, 2 * NUMBER_PI) ? -1 : ends.low,
                      holds_phase(a, crest, 2 * NUMBER_PI) ? 1 : ends.high};
}

static Interval power(Interval base, Interval exponent)
{
    if (!is_single(exponent) || exponent.low != floor(exponent.low))
        return corners(OP_POW, clip(base, 0, INFINITY), exponent);
    if (fmod(exponent.low, 2) == 0)
        return corners(OP_POW, magnitude(base), exponent);
    return exponent.low < 0 && holds_zero(base) ? everything : corners(OP_POW, base, exponent);
}

/* `mod` and `wrap` rise with slope 1, and fall back once in each `range`. */
static Interval sawtooth(Op op, Interval a, double period, Interval range)
{
    const Interval ends = {op_evaluate(op, a.low, period, 0), op_evaluate(op, a.high, period, 0)};
    const double shortfall = (a.high - a.low) - (ends.high - ends.low);
    return shortfall < fabs(period) / 2 ? ends : range;
}

static Interval truth(Interval a)
{
    return (Interval){!holds_zero(a), a.low != 0 || a.high != 0};
}

static Interval select_arm(Interval condition, Interval then, Interval otherwise)
{
    const Interval chosen = truth(condition);
    if (!is_single(chosen))
        return hull(then, otherwise);
    return chosen.low != 0 ? then : otherwise;
}

Interval interval_apply(Op op, Interval a, Interval b, Interval c)
{
    if (is_single(a) && is_single(b) && is_single(c)) {
        const double value = op_evaluate(op, a.low, b.low, c.low);
        return (Interval){value, value};
    }
    switch (op) {
    case OP_ADD:
        return (Interval){a.low + b.low, a.high + b.high};
    case OP_SUB:
        return (Interval){a.low - b.high, a.high - b.low};
    case OP_DIV:
        return holds_zero(b) ? everything : corners(op, a, b);
    case OP_POW:
        return power(a, b);
    case OP_SIN:
    case OP_COS:
        return sinusoid(op, a);
    case OP_TAN:
        return holds_phase(a, NUMBER_PI / 2, NUMBER_PI) ? everything : monotonic(op, a);
    case OP_ASIN:
    case OP_ACOS:
        return monotonic(op, clip(a, -1, 1));
    case OP_ATAN2:
        return holds_zero(a) && b.low <= 0 ? (Interval){-NUMBER_PI, NUMBER_PI} : corners(op, a, b);
    case OP_COSH:
    case OP_ABS:
        return monotonic(op, magnitude(a));
    case OP_LOG:
    case OP_SQRT:
        return monotonic(op, clip(a, 0, INFINITY));
    case OP_MOD: {
        const Interval range = hull(b, (Interval){0, 0});
        return is_single(b) ? sawtooth(op, a, b.low, range) : range;
    }
    case OP_WRAP:
        return sawtooth(op, a, 2 * NUMBER_PI, (Interval){-NUMBER_PI, NUMBER_PI});
    case OP_AND:
    case OP_OR:
        return corners(op, truth(a), truth(b));
    case OP_IF:
        return select_arm(a, b, c);
    case OP_NEG:
    case OP_ATAN:
    case OP_SINH:
    case OP_TANH:
    case OP_EXP:
    case OP_SIGN:
    case OP_FLOOR:
        return monotonic(op, a);
    case OP_MUL:
    case OP_MIN:
    case OP_MAX:
    case OP_LESS:
    case OP_LESS_EQUAL:
        return corners(op, a, b);
    case OP_CONSTANT:
    case OP_SYMBOL:
        break;
    }
    return everything;
}

void interval_run(const Program *program, Interval *slots)
{
    Interval *next = slots + program->argument_count;
    for (size_t i = 0; i < program->constant_count; i++)
        *next++ = (Interval){program->constants[i], program->constants[i]};
    for (size_t i = 0; i < program->operation_count; i++) {
        const Op op = program->operations[i].op;
        const Slot *operand = program->operations[i].operand;
        Interval a = slots[operand[0]], b = slots[operand[1]];
        if (op == OP_MUL && operand[0] == operand[1])
            a = b = magnitude(a);
        *next++ = interval_apply(op, a, b, slots[operand[2]]);
    }
}
