#include "control/steady.h"

#include <math.h>

#include "kernel/program.h"

/* Two rates that agree to this share are the same, so their difference stays constant. */
#define SAME_RATE 1e-12

typedef struct {
    Trend trend;
    double value, rate;
} Moving;

static Moving moving_at(double value, double rate)
{
    return (Moving){rate == 0 ? TREND_CONSTANT : TREND_LINEAR, value, rate};
}

static double sum_of_rates(double a, double b)
{
    return fabs(a + b) <= SAME_RATE * fabs(a) ? 0 : a + b;
}

static Moving apply(Op op, Moving a, Moving b, Moving c, double *frequency)
{
    const double value = op_evaluate(op, a.value, b.value, c.value);
    const unsigned trends = (1U << a.trend | 1U << b.trend | 1U << c.trend) & ~1U;
    if (!trends)
        return moving_at(value, 0);
    if (op == OP_IF && a.trend == TREND_CONSTANT)
        return a.value != 0 ? b : c;
    if (trends == 1U << TREND_WAVY && op_traits[op].piecewise == PIECEWISE_SMOOTH)
        return (Moving){TREND_WAVY, value, 0};
    if (trends != 1U << TREND_LINEAR)
        return (Moving){TREND_UNKNOWN, value, 0};
    if (op == OP_ADD || op == OP_SUB)
        return moving_at(value, sum_of_rates(a.rate, op == OP_ADD ? b.rate : -b.rate));
    if (op == OP_NEG)
        return moving_at(value, -a.rate);
    if (op == OP_MUL && (a.rate == 0 || b.rate == 0))
        return moving_at(value, a.rate * b.value + a.value * b.rate);
    if (op == OP_DIV && b.rate == 0)
        return moving_at(value, a.rate / b.value);
    if (op != OP_SIN && op != OP_COS)
        return (Moving){TREND_UNKNOWN, value, 0};
    *frequency = fmax(*frequency, fabs(a.rate));
    return (Moving){TREND_WAVY, value, 0};
}

Trend *steady_trends(Arena *arena, const Kernel *kernel, const double *arguments,
                     const double *rates, double *frequency)
{
    const Program *program = kernel_program(kernel);
    Moving *slots = ARENA_NEW(arena, Moving, program_slot_count(program));
    Trend *trends = ARENA_NEW(arena, Trend, program->result_count);
    if (arena->failed)
        return NULL;
    *frequency = 0;
    for (size_t i = 0; i < program->argument_count; i++)
        slots[i] = moving_at(arguments[i], rates[i]);
    for (size_t i = 0; i < program->constant_count; i++)
        slots[program->argument_count + i] = moving_at(program->constants[i], 0);
    for (size_t i = 0; i < program->operation_count; i++) {
        const Slot *from = program->operations[i].operand;
        slots[program_slot(program, i)] = apply(program->operations[i].op, slots[from[0]],
                                                slots[from[1]], slots[from[2]], frequency);
    }
    for (size_t i = 0; i < program->result_count; i++)
        trends[i] = slots[program->results[i]].trend;
    return trends;
}
