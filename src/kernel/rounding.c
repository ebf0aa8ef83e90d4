#include "kernel/rounding.h"

/* How the operands' errors carry into the value, to first order. */
static double carried_error(Op op, double value, Rounded a, Rounded b, Rounded c)
{
    switch (op) {
    case OP_DIV:
        return (a.error + fabs(value) * b.error) / fabs(b.value);
    case OP_POW:
        return fabs(value) * (fabs(b.value / a.value) * a.error + b.error);
    case OP_TAN:
        return (1 + value * value) * a.error;
    case OP_ATAN:
        return a.error / (1 + a.value * a.value);
    case OP_TANH:
        return (1 - value * value) * a.error;
    case OP_ASIN:
    case OP_ACOS:
        return a.error / sqrt(1 - a.value * a.value + a.error);
    case OP_ATAN2:
        return (a.error + b.error) / (fabs(a.value) + fabs(b.value));
    case OP_SINH:
        return (1 + fabs(value)) * a.error;
    case OP_COSH:
    case OP_EXP:
        return value * a.error;
    case OP_LOG:
        return a.error / a.value;
    case OP_SQRT:
        return a.error / (2 * value + sqrt(a.error));
    case OP_MIN:
    case OP_MAX:
        return value == a.value ? a.error : b.error;
    case OP_IF:
        return a.value != 0 ? b.error : c.error;
    case OP_SIGN:
    case OP_FLOOR:
    case OP_LESS:
    case OP_LESS_EQUAL:
    case OP_AND:
    case OP_OR:
        return 0;
    case OP_SIN:
    case OP_COS:
    case OP_ABS:
    case OP_MOD:
    case OP_WRAP:
    case OP_NEG:
        return a.error;
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_CONSTANT:
    case OP_SYMBOL:
        break;
    }
    return NAN;
}

Rounded rounding_apply_function(Op op, Rounded a, Rounded b, Rounded c)
{
    const double value = op_evaluate(op, a.value, b.value, c.value);
    const double carried = carried_error(op, value, a, b, c);
    return rounding_of(value, isfinite(carried) ? carried : 0);
}

void rounding_run(const Program *program, Rounded *slots)
{
    for (size_t i = 0; i < program->constant_count; i++)
        slots[program->argument_count + i] = (Rounded){program->constants[i], 0};
    for (size_t i = 0; i < program->operation_count; i++)
        slots[program_slot(program, i)] = rounding_apply(&program->operations[i], slots);
}
