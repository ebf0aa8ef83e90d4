#include "expr/sample.h"

#include "base/array.h"
#include "support/test.h"

Expr sample_symbol(Graph *graph, size_t index)
{
    return expr_symbol(graph, SYMBOL_PARAMETER, index);
}

static Expr above_one(Graph *graph, Expr a)
{
    return expr_add(graph, expr_constant(graph, 1.5), expr_mul(graph, a, a));
}

static Expr apply_within_domain(Graph *graph, Op op, Expr *operands)
{
    if (op == OP_LOG || op == OP_SQRT || op == OP_POW)
        operands[0] = above_one(graph, operands[0]);
    if (op == OP_DIV || op == OP_MOD || op == OP_ATAN2)
        operands[1] = above_one(graph, operands[1]);
    if (op == OP_POW)
        operands[1] = expr_unary(graph, OP_SIN, operands[1]);
    if (op == OP_ASIN || op == OP_ACOS || op == OP_TAN || op == OP_EXP || op == OP_SINH ||
        op == OP_COSH)
        operands[0] = expr_div(graph, operands[0], above_one(graph, operands[0]));
    if (op == OP_IF)
        operands[0] = expr_binary(graph, OP_LESS, operands[0], expr_constant(graph, 0.1));
    return expr_apply(graph, op, operands);
}

Expr sample_expression(Graph *graph, uint64_t *seed, const Op *ops, size_t op_count, int depth)
{
    if (depth == 0 || random_bits(seed) % 8 == 0) {
        static const double constants[] = {-2, -1, 0.5, 0.3, 1, 2, 3};
        if (random_bits(seed) % 4 == 0)
            return expr_constant(graph, constants[random_bits(seed) % ARRAY_LENGTH(constants)]);
        return sample_symbol(graph, random_bits(seed) % SAMPLE_SYMBOLS);
    }
    Op op = ops[random_bits(seed) % op_count];
    Expr operands[3] = {0};
    for (size_t i = 0; i < op_arity(op); i++)
        operands[i] = sample_expression(graph, seed, ops, op_count, depth - 1);
    return apply_within_domain(graph, op, operands);
}

Expr sample_any_expression(Graph *graph, uint64_t *seed, int depth)
{
    static const Op ops[] = {
        OP_ADD, OP_SUB,  OP_MUL,  OP_ADD,  OP_SUB,   OP_MUL,  OP_DIV,  OP_NEG,   OP_POW,  OP_SIN,
        OP_COS, OP_TAN,  OP_ASIN, OP_ACOS, OP_ATAN,  OP_SINH, OP_COSH, OP_ATAN2, OP_TANH, OP_EXP,
        OP_LOG, OP_SQRT, OP_ABS,  OP_SIGN, OP_FLOOR, OP_MIN,  OP_MAX,  OP_MOD,   OP_WRAP, OP_IF};
    return sample_expression(graph, seed, ops, ARRAY_LENGTH(ops), depth);
}

void sample_point(uint64_t *seed, double point[SAMPLE_SYMBOLS])
{
    for (size_t i = 0; i < SAMPLE_SYMBOLS; i++)
        point[i] = random_between(seed, -1.5, 1.5);
}
