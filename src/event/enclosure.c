#include "event/enclosure.h"

#include <float.h>

#include "base/arena.h"
#include "base/number.h"
#include "expr/calculus.h"

static Expr size_of(Graph *graph, Expr a)
{
    return expr_unary(graph, OP_ABS, a);
}

static Expr lowest(Graph *graph, Ball a)
{
    return expr_sub(graph, a.centre, a.radius);
}

static Expr highest(Graph *graph, Ball a)
{
    return expr_add(graph, a.centre, a.radius);
}

static Expr not_negative(Graph *graph, Expr a)
{
    return expr_binary(graph, OP_MAX, a, EXPR_ZERO);
}

static Ball exactly(Expr value)
{
    return (Ball){value, EXPR_ZERO};
}

static Ball between(Graph *graph, Expr one, Expr other)
{
    const Expr half = expr_constant(graph, 0.5);
    return (Ball){expr_mul(graph, half, expr_add(graph, one, other)),
                  expr_mul(graph, half, size_of(graph, expr_sub(graph, other, one)))};
}

static Ball monotonic(Graph *graph, Op op, Expr low, Expr high)
{
    return between(graph, expr_unary(graph, op, low), expr_unary(graph, op, high));
}

static Ball apply_monotonic(Graph *graph, Op op, Ball a)
{
    return monotonic(graph, op, lowest(graph, a), highest(graph, a));
}

static Ball sum(Graph *graph, Op op, Ball a, Ball b)
{
    return (Ball){expr_binary(graph, op, a.centre, b.centre), expr_add(graph, a.radius, b.radius)};
}

static Ball product(Graph *graph, Ball a, Ball b)
{
    const Expr most_b = expr_add(graph, size_of(graph, b.centre), b.radius);
    return (Ball){expr_mul(graph, a.centre, b.centre),
                  expr_add(graph, expr_mul(graph, a.radius, most_b),
                           expr_mul(graph, size_of(graph, a.centre), b.radius))};
}

/* The least that its size can be. */
static Expr clearance(Graph *graph, Ball a)
{
    return not_negative(graph, expr_sub(graph, size_of(graph, a.centre), a.radius));
}

static Ball quotient(Graph *graph, Ball a, Ball b)
{
    const Expr centre = expr_div(graph, a.centre, b.centre);
    const Expr spread =
        expr_add(graph, a.radius, expr_mul(graph, size_of(graph, centre), b.radius));
    return (Ball){centre, expr_div(graph, spread, clearance(graph, b))};
}

/* For a function whose slope is at most 1. */
static Ball gentle(Graph *graph, Op op, Ball a)
{
    return (Ball){expr_unary(graph, op, a.centre), a.radius};
}

/* Makes the radius `otherwise` unless the condition holds. */
static Ball provided(Graph *graph, Expr condition, Ball a, double otherwise)
{
    return (Ball){a.centre, expr_if(graph, condition, a.radius, expr_constant(graph, otherwise))};
}

static Ball power(Graph *graph, Ball a, Ball b)
{
    if (b.radius != EXPR_ZERO)
        return apply_monotonic(graph, OP_EXP, product(graph, apply_monotonic(graph, OP_LOG, a), b));
    const Ball ends = between(graph, expr_binary(graph, OP_POW, lowest(graph, a), b.centre),
                              expr_binary(graph, OP_POW, highest(graph, a), b.centre));
    return provided(graph, expr_binary(graph, OP_LESS, EXPR_ZERO, clearance(graph, a)), ends,
                    DBL_MAX);
}

/* The angle turns by no more than the distance moved over the distance from the origin. */
static Ball angle(Graph *graph, Ball y, Ball x)
{
    const Expr off_axis = clearance(graph, y);
    const Expr distance = expr_binary(graph, OP_MAX, off_axis, clearance(graph, x));
    const Ball turn = {expr_binary(graph, OP_ATAN2, y.centre, x.centre),
                       expr_div(graph, expr_add(graph, x.radius, y.radius), distance)};
    const Expr from_cut = expr_binary(graph, OP_MAX, off_axis, lowest(graph, x));
    return provided(graph, expr_binary(graph, OP_LESS, EXPR_ZERO, from_cut), turn, 2 * NUMBER_PI);
}

static Ball wrapped(Graph *graph, Ball a)
{
    const Ball moved = gentle(graph, OP_WRAP, a);
    const Expr most = expr_add(graph, size_of(graph, moved.centre), moved.radius);
    return provided(graph, expr_binary(graph, OP_LESS, most, expr_constant(graph, NUMBER_PI)),
                    moved, 2 * NUMBER_PI);
}

static Ball extreme(Graph *graph, Op op, Ball a, Ball b)
{
    return between(graph, expr_binary(graph, op, lowest(graph, a), lowest(graph, b)),
                   expr_binary(graph, op, highest(graph, a), highest(graph, b)));
}

static Ball selection(Graph *graph, const Enclosure *condition, Ball then, Ball otherwise)
{
    Ball either = between(graph, then.centre, otherwise.centre);
    either.radius = expr_add(graph, either.radius, expr_add(graph, then.radius, otherwise.radius));
    const Expr yes = condition->is_nonzero, no = condition->is_zero;
    return (Ball){
        expr_if(graph, yes, then.centre, expr_if(graph, no, otherwise.centre, either.centre)),
        expr_if(graph, yes, then.radius, expr_if(graph, no, otherwise.radius, either.radius))};
}

static Ball enclose_number(Graph *graph, Op op, const Enclosure *operands)
{
    const Ball a = operands[0].ball, b = operands[1].ball;
    switch (op) {
    case OP_ADD:
    case OP_SUB:
        return sum(graph, op, a, b);
    case OP_MUL:
        return product(graph, a, b);
    case OP_DIV:
        return quotient(graph, a, b);
    case OP_POW:
        return power(graph, a, b);
    case OP_NEG:
    case OP_ABS:
    case OP_SIN:
    case OP_COS:
    case OP_ATAN:
    case OP_TANH:
        return gentle(graph, op, a);
    case OP_TAN:
        return quotient(graph, gentle(graph, OP_SIN, a), gentle(graph, OP_COS, a));
    case OP_ASIN:
    case OP_ACOS:
    case OP_SINH:
    case OP_EXP:
    case OP_LOG:
    case OP_SIGN:
    case OP_FLOOR:
        return apply_monotonic(graph, op, a);
    case OP_SQRT:
        return monotonic(graph, op, not_negative(graph, lowest(graph, a)), highest(graph, a));
    case OP_COSH:
        return monotonic(graph, op, clearance(graph, a), highest(graph, gentle(graph, OP_ABS, a)));
    case OP_ATAN2:
        return angle(graph, a, b);
    case OP_MIN:
    case OP_MAX:
        return extreme(graph, op, a, b);
    case OP_MOD:
        return sum(graph, OP_SUB, a,
                   product(graph, apply_monotonic(graph, OP_FLOOR, quotient(graph, a, b)), b));
    case OP_WRAP:
        return wrapped(graph, a);
    case OP_IF:
        return selection(graph, &operands[0], b, operands[2].ball);
    case OP_LESS:
    case OP_LESS_EQUAL:
    case OP_AND:
    case OP_OR:
    case OP_CONSTANT:
    case OP_SYMBOL:
        break;
    }
    return (Ball){EXPR_ZERO, expr_constant(graph, DBL_MAX)};
}

static Enclosure of_number(Graph *graph, Ball ball)
{
    const Expr size = size_of(graph, ball.centre);
    return (Enclosure){
        ball, expr_binary(graph, OP_LESS_EQUAL, expr_add(graph, size, ball.radius), EXPR_ZERO),
        expr_binary(graph, OP_LESS, ball.radius, size)};
}

static Enclosure enclose_condition(Graph *graph, Op op, const Enclosure *a, const Enclosure *b)
{
    Expr never, always;
    if (op_traits[op].form == FORM_CONNECTIVE) {
        never = expr_binary(graph, op == OP_AND ? OP_OR : OP_AND, a->is_zero, b->is_zero);
        always = expr_binary(graph, op, a->is_nonzero, b->is_nonzero);
    } else {
        never = expr_binary(graph, op == OP_LESS ? OP_LESS_EQUAL : OP_LESS, highest(graph, b->ball),
                            lowest(graph, a->ball));
        always = expr_binary(graph, op, highest(graph, a->ball), lowest(graph, b->ball));
    }
    return (Enclosure){between(graph, always, expr_sub(graph, EXPR_ONE, never)), never, always};
}

static Enclosure enclose_node(Graph *graph, Expr expr, const Enclosure *known)
{
    const Node node = graph_node(graph, expr);
    if (op_arity(node.op) == 0)
        return of_number(graph, exactly(expr));
    Enclosure operands[3];
    Expr centres[3];
    bool is_exact = true;
    for (size_t i = 0; i < 3; i++) {
        operands[i] = known[node.operand[i < op_arity(node.op) ? i : 0]];
        centres[i] = operands[i].ball.centre;
        is_exact &= operands[i].ball.radius == EXPR_ZERO;
    }
    if (is_exact)
        return of_number(graph, exactly(expr_apply(graph, node.op, centres)));
    if (op_is_condition(node.op))
        return enclose_condition(graph, node.op, &operands[0], &operands[1]);
    return of_number(graph, enclose_number(graph, node.op, operands));
}

bool enclose_expressions(Graph *graph, const Expr *symbols, const Ball *balls, size_t symbol_count,
                         const Expr *exprs, size_t count, Enclosure *enclosures)
{
    Arena scratch = {0};
    const size_t node_count = graph_size(graph);
    bool *reached = ARENA_NEW(&scratch, bool, node_count);
    Enclosure *known = ARENA_NEW(&scratch, Enclosure, node_count);
    const bool has_room = !scratch.failed;
    if (has_room) {
        expr_mark_reachable(graph, exprs, count, reached);
        for (size_t i = 0; i < symbol_count; i++)
            known[symbols[i]] = of_number(graph, balls[i]);
        for (Expr expr = EXPR_ZERO; expr < node_count; expr++)
            if (reached[expr] && !known[expr].ball.centre)
                known[expr] = enclose_node(graph, expr, known);
        for (size_t i = 0; i < count; i++)
            enclosures[i] = known[exprs[i]];
    }
    arena_free(&scratch);
    return has_room;
}
