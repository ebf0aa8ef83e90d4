#include "kernel/rounding.h"

#include <math.h>

/* About the root of DBL_EPSILON, as usual for a forward difference. */
#define NUDGE 1e-8

/* Any operation, by nudging each operand in turn. */
static Rounded apply_by_differences(Op op, const Rounded operands[3])
{
    double at[3] = {operands[0].value, operands[1].value, operands[2].value};
    const double value = op_evaluate(op, at[0], at[1], at[2]);
    double magnitude = fabs(value);
    for (size_t i = 0; i < op_arity(op) && i < 3; i++) {
        at[i] += NUDGE * operands[i].magnitude;
        magnitude += fabs(op_evaluate(op, at[0], at[1], at[2]) - value) / NUDGE;
        at[i] = operands[i].value;
    }
    return (Rounded){value, magnitude};
}

static Rounded apply(Op op, Rounded a, Rounded b, Rounded c)
{
    switch (op) {
    case OP_NEG:
        return (Rounded){-a.value, a.magnitude};
    case OP_ADD:
    case OP_SUB: {
        const double value = op == OP_ADD ? a.value + b.value : a.value - b.value;
        return (Rounded){value, a.magnitude + b.magnitude + fabs(value)};
    }
    case OP_MUL:
        return (Rounded){a.value * b.value,
                         a.magnitude * fabs(b.value) + fabs(a.value) * b.magnitude};
    default:
        return apply_by_differences(op, (const Rounded[]){a, b, c});
    }
}

void rounding_run(const Program *program, Rounded *slots)
{
    for (size_t i = 0; i < program->constant_count; i++)
        slots[program->argument_count + i] = (Rounded){program->constants[i], 0};
    for (size_t i = 0; i < program->operation_count; i++) {
        const Slot *operand = program->operations[i].operand;
        slots[program_slot(program, i)] = apply(program->operations[i].op, slots[operand[0]],
                                                slots[operand[1]], slots[operand[2]]);
    }
}
