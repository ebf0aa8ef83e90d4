/* The builders, and the identities that they fold. Signs move outwards through products, where a
 * sum absorbs them, and a product's constant is its first operand. Sums are never regrouped. */
#include <float.h>
#include <math.h>

#include "expr/graph.h"
#include "expr/store.h"

/* Up to here, products beat pow() in speed and lose at most a few bits. */
enum { LARGEST_EXPANDED_POWER = 16 };

static Expr make(Graph *graph, Op op, Expr a, Expr b)
{
    const bool swaps = op_traits[op].commutes && expr_compare(graph, a, b) > 0;
    return graph_intern(graph, (Node){.op = op, .operand = {swaps ? b : a, swaps ? a : b}});
}

Expr expr_constant(Graph *graph, double value)
{
    /* One zero and one NaN. */
    double canonical = value == 0 ? 0 : isnan(value) ? NAN : value;
    return graph_intern(graph, (Node){.op = OP_CONSTANT, .value = canonical});
}

Expr expr_symbol(Graph *graph, SymbolKind kind, size_t index)
{
    return graph_intern(graph, (Node){.op = OP_SYMBOL, .symbol = {kind, (uint32_t)index}});
}

Expr expr_neg(Graph *graph, Expr a)
{
    Node node = graph_node(graph, a);
    if (node.op == OP_CONSTANT)
        return expr_constant(graph, -node.value);
    return node.op == OP_NEG ? node.operand[0] : make(graph, OP_NEG, a, EXPR_NONE);
}

static Expr negate_if(Graph *graph, bool negative, Expr a)
{
    return negative ? expr_neg(graph, a) : a;
}

/* Takes off a leading minus, and says whether there was one. */
static bool strip_sign(Graph *graph, Expr *a)
{
    Node node = graph_node(graph, *a);
    bool negative = node.op == OP_NEG || (node.op == OP_CONSTANT && node.value < 0);
    *a = negate_if(graph, negative, *a);
    return negative;
}

/* The operands have no sign, and are not both constant. */
static Expr product(Graph *graph, Expr a, Expr b)
{
    if (expr_compare(graph, a, b) > 0) {
        Expr first = b;
        b = a;
        a = first;
    }
    if (a == EXPR_ZERO)
        return EXPR_ZERO;
    Node right = graph_node(graph, b);
    double outer, inner;
    if (right.op == OP_MUL && expr_is_constant(graph, a, &outer) &&
        expr_is_constant(graph, right.operand[0], &inner) && isnormal(outer * inner)) {
        a = expr_constant(graph, outer * inner);
        b = right.operand[1];
    }
    if (a == EXPR_ONE)
        return b;
    /* A squared length is smooth at 0, although the length is not. */
    if (a == b && right.op == OP_SQRT && expr_known_sign(graph, right.operand[0]) != SIGN_UNKNOWN)
        return right.operand[0];
    if (a == b && right.op == OP_ABS)
        return make(graph, OP_MUL, right.operand[0], right.operand[0]);
    return make(graph, OP_MUL, a, b);
}

static Expr multiply(Graph *graph, Expr a, Expr b)
{
    bool a_negative = strip_sign(graph, &a), b_negative = strip_sign(graph, &b);
    return negate_if(graph, a_negative != b_negative, product(graph, a, b));
}

static Expr add_or_subtract(Graph *graph, Expr a, Expr b, bool subtract)
{
    if (b == EXPR_ZERO)
        return a;
    if (a == EXPR_ZERO)
        return negate_if(graph, subtract, b);
    bool a_negative = strip_sign(graph, &a), b_negative = strip_sign(graph, &b) != subtract;
    if (a_negative == b_negative) {
        Expr sum = a == b ? product(graph, expr_constant(graph, 2), a) : make(graph, OP_ADD, a, b);
        return negate_if(graph, a_negative, sum);
    }
    if (a == b)
        return EXPR_ZERO;
    return a_negative ? make(graph, OP_SUB, b, a) : make(graph, OP_SUB, a, b);
}

static Expr divide(Graph *graph, Expr a, Expr b)
{
    double divisor;
    int exponent;
    if (a == EXPR_ZERO)
        return EXPR_ZERO;
    /* Only a power of two has an exact reciprocal. */
    if (expr_is_constant(graph, b, &divisor) && fabs(frexp(divisor, &exponent)) == 0.5 &&
        isnormal(1 / divisor))
        return multiply(graph, expr_constant(graph, 1 / divisor), a);
    bool a_negative = strip_sign(graph, &a), b_negative = strip_sign(graph, &b);
    return negate_if(graph, a_negative != b_negative, make(graph, OP_DIV, a, b));
}

static Expr square_root(Graph *graph, Expr a)
{
    Node node = graph_node(graph, a);
    if (node.op == OP_MUL && node.operand[0] == node.operand[1])
        return make(graph, OP_ABS, node.operand[0], EXPR_NONE);
    return make(graph, OP_SQRT, a, EXPR_NONE);
}

Expr expr_whole_power(Graph *graph, Expr base, uint32_t exponent)
{
    Expr result = EXPR_ONE;
    for (; exponent; exponent /= 2) {
        if (exponent % 2)
            result = multiply(graph, result, base);
        if (exponent > 1)
            base = multiply(graph, base, base);
    }
    return result;
}

static Expr power(Graph *graph, Expr base, Expr exponent)
{
    double value;
    if (!expr_is_constant(graph, exponent, &value))
        return base == EXPR_ONE ? EXPR_ONE : make(graph, OP_POW, base, exponent);
    if (value == 0.5)
        return square_root(graph, base);
    if (value != floor(value) || fabs(value) > LARGEST_EXPANDED_POWER)
        return make(graph, OP_POW, base, exponent);
    Expr result = expr_whole_power(graph, base, (uint32_t)fabs(value));
    return value < 0 ? divide(graph, EXPR_ONE, result) : result;
}

/* For `and` the absorbing value is 0, and for `or` it is 1. */
static Expr connect(Graph *graph, Op op, Expr a, Expr b)
{
    Expr absorbing = op == OP_AND ? EXPR_ZERO : EXPR_ONE;
    Expr neutral = op == OP_AND ? EXPR_ONE : EXPR_ZERO;
    if (a == absorbing || b == absorbing)
        return absorbing;
    if (a == neutral || a == b)
        return b;
    return b == neutral ? a : make(graph, op, a, b);
}

Expr expr_if(Graph *graph, Expr condition, Expr then, Expr otherwise)
{
    double value;
    if (expr_is_constant(graph, condition, &value))
        return value != 0 ? then : otherwise;
    if (then == otherwise)
        return then;
    return graph_intern(graph, (Node){.op = OP_IF, .operand = {condition, then, otherwise}});
}

Expr expr_unary(Graph *graph, Op op, Expr a)
{
    double value;
    if (expr_is_constant(graph, a, &value))
        return expr_constant(graph, op_evaluate(op, value, 0, 0));
    if (op == OP_NEG)
        return expr_neg(graph, a);
    if (op == OP_SQRT)
        return square_root(graph, a);
    const bool is_odd = op == OP_SIN, is_even = op == OP_COS || op == OP_ABS;
    const bool negative = (is_odd || is_even) && strip_sign(graph, &a);
    if (op == OP_ABS && expr_known_sign(graph, a) != SIGN_UNKNOWN)
        return a;
    return negate_if(graph, is_odd && negative, make(graph, op, a, EXPR_NONE));
}

Expr expr_binary(Graph *graph, Op op, Expr a, Expr b)
{
    double left, right;
    if (expr_is_constant(graph, a, &left) && expr_is_constant(graph, b, &right))
        return expr_constant(graph, op_evaluate(op, left, right, 0));
    if (op == OP_ADD || op == OP_SUB)
        return add_or_subtract(graph, a, b, op == OP_SUB);
    if (op == OP_MUL)
        return multiply(graph, a, b);
    if (op == OP_DIV)
        return divide(graph, a, b);
    if (op == OP_POW)
        return power(graph, a, b);
    if (op == OP_AND || op == OP_OR)
        return connect(graph, op, a, b);
    if (op == OP_LESS && a == EXPR_ZERO && expr_known_sign(graph, b) == SIGN_POSITIVE)
        return EXPR_ONE;
    return make(graph, op, a, b);
}

Expr expr_apply(Graph *graph, Op op, const Expr *operands)
{
    if (op == OP_IF)
        return expr_if(graph, operands[0], operands[1], operands[2]);
    return op_arity(op) == 1 ? expr_unary(graph, op, operands[0])
                             : expr_binary(graph, op, operands[0], operands[1]);
}

Expr expr_add(Graph *graph, Expr a, Expr b)
{
    return expr_binary(graph, OP_ADD, a, b);
}

Expr expr_sub(Graph *graph, Expr a, Expr b)
{
    return expr_binary(graph, OP_SUB, a, b);
}

Expr expr_mul(Graph *graph, Expr a, Expr b)
{
    return expr_binary(graph, OP_MUL, a, b);
}

Expr expr_div(Graph *graph, Expr a, Expr b)
{
    return expr_binary(graph, OP_DIV, a, b);
}

Expr expr_scale(Graph *graph, double factor, Expr a)
{
    return expr_mul(graph, expr_constant(graph, factor), a);
}

Expr expr_add_product(Graph *graph, Expr a, Expr b, Expr c)
{
    return expr_add(graph, a, expr_mul(graph, b, c));
}

Expr expr_is_finite(Graph *graph, Expr a)
{
    const Expr size = expr_unary(graph, OP_ABS, a);
    return expr_binary(graph, OP_LESS_EQUAL, size, expr_constant(graph, DBL_MAX));
}

Expr expr_add_dot(Graph *graph, Expr sum, const Expr *a, const Expr *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum = expr_add(graph, sum, expr_mul(graph, a[i], b[i]));
    return sum;
}
