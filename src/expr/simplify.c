#include "expr/simplify.h"

#include <stdlib.h>
#include <string.h>

#include "expr/calculus.h"
#include "expr/polynomial.h"
#include "expr/store.h"

/* Up to here, the pairs of six angles, a sine and cosine for each pair suit Taylor series better:
 * they take two convolutions, where the products take four. */
enum { MAX_DIRECT_PAIRS = 15 };

typedef struct {
    const Graph *graph;
    size_t total;
} Tally;

static size_t tally(const Graph *graph, const Expr *exprs, size_t count, Visitor visitor)
{
    Tally sum = {graph, 0};
    visitor.context = &sum;
    return expr_walk(graph, exprs, count, &visitor, NULL) ? sum.total : SIZE_MAX;
}

/* What is in parameters alone folds to a constant, and costs nothing. */
static uint32_t skip_fixed(void *context, Expr expr)
{
    return expr_is_fixed(((Tally *)context)->graph, expr);
}

static uint32_t add_cost(void *context, Expr expr, const uint32_t *operands)
{
    (void)operands;
    Tally *cost = context;
    Node node = graph_node(cost->graph, expr);
    if (node.op == OP_SYMBOL || node.op == OP_NEG)
        return 1;
    bool is_scaling = node.op == OP_MUL && (skip_fixed(context, node.operand[0]) ||
                                            skip_fixed(context, node.operand[1]));
    if (node.op == OP_ADD || node.op == OP_SUB || is_scaling)
        cost->total += 1;
    else
        cost->total += node.op == OP_MUL ? 2 : 3;
    return 1;
}

static size_t cost_of(const Graph *graph, const Expr *exprs, size_t count)
{
    return tally(graph, exprs, count, (Visitor){add_cost, skip_fixed, NULL});
}

static bool lower_all(Expander *expander, const Expr *exprs, size_t count, Expr *lowered)
{
    const Graph *graph = expander->algebra.graph;
    size_t terms = 0, limit = cost_of(graph, exprs, count);
    for (size_t i = 0; i < count; i++) {
        Polynomial polynomial;
        if (!polynomial_expand(expander, exprs[i], &polynomial))
            return false;
        /* Far more terms than operations will not come out cheaper. */
        terms += polynomial.count;
        if (terms / 16 > limit + count)
            return false;
        lowered[i] = polynomial_lower(expander, polynomial);
        size_t before = cost_of(graph, &exprs[i], 1);
        expander->algebra.work += before / 2;
        if (cost_of(graph, &lowered[i], 1) > before)
            lowered[i] = exprs[i];
    }
    return cost_of(graph, lowered, count) <= limit;
}

void expr_simplify(Graph *graph, size_t written, Expr *exprs, size_t count)
{
    if (count == 0 || graph_has_failed(graph))
        return;
    Expander expander = {.algebra.graph = graph, .written = written};
    Expr *lowered = algebra_allocate(&expander.algebra, count, sizeof *lowered);
    if (lowered && lower_all(&expander, exprs, count, lowered))
        memcpy(exprs, lowered, count * sizeof *exprs);
    expander_free(&expander);
}

static uint32_t drop_guard(void *context, Expr expr, const uint32_t *operands)
{
    Graph *graph = context;
    return expr_unguarded(graph, expr) != expr ? operands[1]
                                               : expr_with_operands(graph, expr, operands);
}

Expr expr_without_guards(Graph *graph, Expr expr, ExprMap *known)
{
    Visitor visitor = {drop_guard, NULL, graph};
    expr_rewrite(graph, &expr, 1, &visitor, known, &expr);
    return expr;
}

bool expr_vanishes(Graph *graph, Expr expr)
{
    if (expr_is_constant(graph, expr, NULL))
        return expr == EXPR_ZERO;
    ExprMap known = {0};
    Expander expander = {.algebra.graph = graph};
    Polynomial polynomial;
    const bool vanishes =
        polynomial_expand(&expander, expr_without_guards(graph, expr, &known), &polynomial) &&
        polynomial.count == 0;
    expander_free(&expander);
    expr_map_free(&known);
    return vanishes;
}

static bool is_coordinate(const Graph *graph, Expr expr)
{
    Node node = graph_node(graph, expr);
    return node.op == OP_SYMBOL && node.symbol.kind == SYMBOL_COORDINATE;
}

static bool is_of_pair(const Graph *graph, Node node)
{
    if (node.op != OP_SIN && node.op != OP_COS)
        return false;
    Node angle = graph_node(graph, node.operand[0]);
    return (angle.op == OP_ADD || angle.op == OP_SUB) && is_coordinate(graph, angle.operand[0]) &&
           is_coordinate(graph, angle.operand[1]);
}

static uint32_t count_pair(void *context, Expr expr, const uint32_t *operands)
{
    (void)operands;
    Tally *pairs = context;
    pairs->total += is_of_pair(pairs->graph, graph_node(pairs->graph, expr));
    return 1;
}

static uint32_t open_pair(void *context, Expr expr, const uint32_t *operands)
{
    Graph *graph = context;
    Node node = graph_node(graph, expr);
    if (!is_of_pair(graph, node))
        return expr_with_operands(graph, expr, operands);
    Node angle = graph_node(graph, node.operand[0]);
    Expr a = angle.operand[0];
    Expr b = angle.op == OP_SUB ? expr_neg(graph, angle.operand[1]) : angle.operand[1];
    Expr sin_a = expr_unary(graph, OP_SIN, a), cos_a = expr_unary(graph, OP_COS, a);
    Expr sin_b = expr_unary(graph, OP_SIN, b), cos_b = expr_unary(graph, OP_COS, b);
    if (node.op == OP_SIN)
        return expr_add(graph, expr_mul(graph, sin_a, cos_b), expr_mul(graph, cos_a, sin_b));
    return expr_sub(graph, expr_mul(graph, cos_a, cos_b), expr_mul(graph, sin_a, sin_b));
}

void expr_share_sines(Graph *graph, Expr *exprs, size_t count)
{
    if (tally(graph, exprs, count, (Visitor){count_pair, skip_fixed, NULL}) / 2 <= MAX_DIRECT_PAIRS)
        return;
    ExprMap opened = {0};
    expr_rewrite(graph, exprs, count, &(Visitor){open_pair, NULL, graph}, &opened, exprs);
    expr_map_free(&opened);
}
