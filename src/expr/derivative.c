/* Forward-mode differentiation of the graph. */
#include "expr/calculus.h"
#include "expr/walk.h"

/* `value`, but 0 where `subject` is 0. */
static Expr guard(Graph *graph, Expr subject, Expr value)
{
    Expr is_not_zero = expr_binary(graph, OP_LESS, EXPR_ZERO, expr_unary(graph, OP_ABS, subject));
    return expr_if(graph, is_not_zero, value, EXPR_ZERO);
}

Expr expr_unguarded(const Graph *graph, Expr expr)
{
    Node choice = graph_node(graph, expr);
    if (choice.op != OP_IF || choice.operand[2] != EXPR_ZERO)
        return expr;
    Node test = graph_node(graph, choice.operand[0]);
    if (test.op != OP_LESS || test.operand[0] != EXPR_ZERO ||
        expr_known_sign(graph, test.operand[1]) == SIGN_UNKNOWN)
        return expr;
    Node value = graph_node(graph, choice.operand[1]);
    bool is_guard = value.op == OP_LOG || (value.op == OP_DIV && value.operand[0] == EXPR_ONE) ||
                    (value.op == OP_SUB && value.operand[1] == EXPR_ONE);
    Node size = graph_node(graph, test.operand[1]);
    Expr subject = value.operand[value.op == OP_DIV];
    bool matches = subject == test.operand[1] || (size.op == OP_ABS && subject == size.operand[0]);
    return is_guard && matches ? choice.operand[1] : expr;
}

/* The chain rule for a slope that may be infinite. Where the inner function is flat, as max(0, x)
 * is, the result is 0 whatever the slope. */
static Expr chain(Graph *graph, Expr slope, Expr inner)
{
    Node node = graph_node(graph, inner);
    if (node.op != OP_IF || (node.operand[1] != EXPR_ZERO && node.operand[2] != EXPR_ZERO))
        return expr_mul(graph, slope, inner);
    Expr then = expr_mul(graph, slope, node.operand[1]);
    return expr_if(graph, node.operand[0], then, expr_mul(graph, slope, node.operand[2]));
}

static Expr of_square_root(Graph *graph, Expr root, Expr a, Expr da)
{
    Expr slope = expr_div(graph, EXPR_ONE, root);
    Expr half = expr_constant(graph, 0.5);
    if (expr_known_sign(graph, a) != SIGN_UNKNOWN)
        return expr_mul(graph, guard(graph, root, slope), expr_mul(graph, half, da));
    return chain(graph, expr_mul(graph, half, slope), da);
}

static Expr of_power(Graph *graph, Expr power, const Expr *operand, const Expr *rate)
{
    Expr base = operand[0], exponent = operand[1], result = EXPR_ZERO;
    if (rate[0] != EXPR_ZERO) {
        /* A fixed exponent of 0 gives 0 * base^0, not 0 * infinity. */
        Expr lower = expr_sub(graph, exponent, EXPR_ONE);
        if (expr_is_fixed(graph, exponent))
            lower = guard(graph, exponent, lower);
        Expr slope = expr_mul(graph, exponent, expr_binary(graph, OP_POW, base, lower));
        result = chain(graph, slope, rate[0]);
    }
    if (rate[1] != EXPR_ZERO) {
        Expr logarithm = guard(graph, base, expr_unary(graph, OP_LOG, base));
        Expr slope = expr_mul(graph, power, logarithm);
        result = expr_add(graph, result, expr_mul(graph, slope, rate[1]));
    }
    return result;
}

/* At a tie the flat operand wins, if there is one. */
static Expr of_extreme(Graph *graph, Op op, const Expr *operand, const Expr *rate)
{
    Op test = rate[0] == EXPR_ZERO ? OP_LESS_EQUAL : OP_LESS;
    Expr first_wins = op == OP_MIN ? expr_binary(graph, test, operand[0], operand[1])
                                   : expr_binary(graph, test, operand[1], operand[0]);
    return expr_if(graph, first_wins, rate[0], rate[1]);
}

static Expr square(Graph *graph, Expr a)
{
    return expr_mul(graph, a, a);
}

/* A cubed length is built as its square times itself. Its derivative needs no division. */
static Expr of_product(Graph *graph, const Expr *operand, const Expr *rate)
{
    Expr a = operand[0], b = operand[1];
    Node left = graph_node(graph, a), right = graph_node(graph, b);
    Expr inner = right.operand[0];
    bool squares_inner = left.op == OP_MUL && left.operand[0] == inner && left.operand[1] == inner;
    if ((right.op == OP_SQRT && inner == a) || (right.op == OP_ABS && squares_inner))
        return expr_mul(graph, expr_constant(graph, 1.5), expr_mul(graph, b, rate[0]));
    return expr_add(graph, expr_mul(graph, rate[0], b), expr_mul(graph, a, rate[1]));
}

Expr expr_chain_rule(Graph *graph, Expr expr, const Expr *rate)
{
    Node node = graph_node(graph, expr);
    Expr a = node.operand[0], b = node.operand[1], da = rate[0], db = rate[1];
    switch (node.op) {
    case OP_ADD:
    case OP_SUB:
        return expr_binary(graph, node.op, da, db);
    case OP_MUL:
        return of_product(graph, node.operand, rate);
    case OP_DIV:
        return expr_div(graph, expr_sub(graph, da, expr_mul(graph, expr, db)), b);
    case OP_POW:
        return of_power(graph, expr, node.operand, rate);
    case OP_ATAN2:
        return expr_div(graph, expr_sub(graph, expr_mul(graph, b, da), expr_mul(graph, a, db)),
                        expr_add(graph, square(graph, a), square(graph, b)));
    case OP_MIN:
    case OP_MAX:
        return of_extreme(graph, node.op, node.operand, rate);
    case OP_MOD:
        return expr_sub(graph, da,
                        expr_mul(graph, db, expr_unary(graph, OP_FLOOR, expr_div(graph, a, b))));
    case OP_IF:
        return expr_if(graph, a, rate[1], rate[2]);
    case OP_NEG:
        return expr_neg(graph, da);
    case OP_SIN:
        return expr_mul(graph, expr_unary(graph, OP_COS, a), da);
    case OP_COS:
        return expr_neg(graph, expr_mul(graph, expr_unary(graph, OP_SIN, a), da));
    case OP_TAN:
        return expr_mul(graph, expr_add(graph, EXPR_ONE, square(graph, expr)), da);
    case OP_ASIN:
    case OP_ACOS: {
        Expr root = expr_unary(graph, OP_SQRT, expr_sub(graph, EXPR_ONE, square(graph, a)));
        Expr slope = expr_div(graph, expr_constant(graph, node.op == OP_ASIN ? 1 : -1), root);
        return chain(graph, slope, da);
    }
    case OP_ATAN:
        return expr_div(graph, da, expr_add(graph, EXPR_ONE, square(graph, a)));
    case OP_SINH:
        return expr_mul(graph, expr_unary(graph, OP_COSH, a), da);
    case OP_COSH:
        return expr_mul(graph, expr_unary(graph, OP_SINH, a), da);
    case OP_TANH:
        return expr_mul(graph, expr_sub(graph, EXPR_ONE, square(graph, expr)), da);
    case OP_EXP:
        return expr_mul(graph, expr, da);
    case OP_LOG:
        return expr_div(graph, da, a);
    case OP_SQRT:
        return of_square_root(graph, expr, a, da);
    case OP_ABS:
        return expr_mul(graph, expr_unary(graph, OP_SIGN, a), da);
    case OP_WRAP:
        return da;
    case OP_CONSTANT:
    case OP_SYMBOL:
    case OP_SIGN:
    case OP_FLOOR:
    case OP_LESS:
    case OP_LESS_EQUAL:
    case OP_AND:
    case OP_OR:
        break;
    }
    return EXPR_ZERO;
}

Expr expr_slope(Graph *graph, Expr expr)
{
    return expr_chain_rule(graph, expr, (const Expr[]){EXPR_ONE, EXPR_ZERO, EXPR_ZERO});
}

typedef struct {
    Graph *graph;
    unsigned kinds; /* of the symbols that change */
    const Expr *state_rates;
} Differentiation;

static uint32_t zero_if_fixed(void *context, Expr expr)
{
    const Differentiation *differentiation = context;
    return expr_symbol_kinds(differentiation->graph, expr) & differentiation->kinds ? 0 : EXPR_ZERO;
}

static uint32_t differentiate(void *context, Expr expr, const uint32_t *rate)
{
    if (rate[0] <= EXPR_ZERO && rate[1] <= EXPR_ZERO && rate[2] <= EXPR_ZERO)
        return EXPR_ZERO;
    return expr_chain_rule(((Differentiation *)context)->graph, expr, rate);
}

void expr_differentiate_along(Graph *graph, const Expr *exprs, size_t count, const Expr *symbols,
                              const Expr *rates, size_t symbol_count, Expr *derivatives)
{
    ExprMap map = {0};
    Differentiation differentiation = {graph, 0, NULL};
    for (size_t i = 0; i < symbol_count; i++) {
        if (rates[i] == EXPR_NONE || rates[i] == EXPR_ZERO)
            continue;
        expr_map_set(&map, symbols[i], rates[i]);
        differentiation.kinds |= expr_symbol_kinds(graph, symbols[i]);
    }
    Visitor visitor = {differentiate, zero_if_fixed, &differentiation};
    expr_rewrite(graph, exprs, count, &visitor, &map, derivatives);
    expr_map_free(&map);
}

static uint32_t rate_of_leaf(void *context, Expr expr)
{
    const Differentiation *differentiation = context;
    Graph *graph = differentiation->graph;
    const Node node = graph_node(graph, expr);
    if (node.op != OP_SYMBOL)
        return zero_if_fixed(context, expr);
    switch (node.symbol.kind) {
    case SYMBOL_TIME:
        return EXPR_ONE;
    case SYMBOL_COORDINATE:
        return expr_symbol(graph, SYMBOL_VELOCITY, node.symbol.index);
    case SYMBOL_VELOCITY:
        return expr_symbol(graph, SYMBOL_ACCELERATION, node.symbol.index);
    case SYMBOL_STATE:
        return differentiation->state_rates[node.symbol.index];
    default:
        return EXPR_ZERO;
    }
}

void expr_differentiate_in_time(Graph *graph, const Expr *exprs, size_t count,
                                const Expr *state_rates, Expr *derivatives)
{
    const unsigned moving =
        1U << SYMBOL_TIME | 1U << SYMBOL_COORDINATE | 1U << SYMBOL_VELOCITY | 1U << SYMBOL_STATE;
    Visitor visitor = {differentiate, rate_of_leaf, &(Differentiation){graph, moving, state_rates}};
    ExprMap map = {0};
    expr_rewrite(graph, exprs, count, &visitor, &map, derivatives);
    expr_map_free(&map);
}

void expr_differentiate_all(Graph *graph, const Expr *exprs, size_t count, Expr symbol,
                            Expr *derivatives)
{
    const Expr rate = EXPR_ONE;
    expr_differentiate_along(graph, exprs, count, &symbol, &rate, 1, derivatives);
}

Expr expr_differentiate(Graph *graph, Expr expr, Expr symbol)
{
    expr_differentiate_all(graph, &expr, 1, symbol, &expr);
    return expr;
}
