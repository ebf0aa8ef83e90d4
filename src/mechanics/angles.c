#include "mechanics/angles.h"

#include <math.h>

#include "base/number.h"
#include "expr/walk.h"

/* Every node has two readings. Its whole value includes the turns. Its phase may differ from that
 * by whole turns, which is all that a sine or a cosine needs. */
typedef struct {
    Graph *graph;
    const Description *description;
    ExprMap phases; /* holds only those that differ from the whole value */
} Split;

static Expr phase_of(const Split *split, Expr expr, Expr whole)
{
    Expr phase = expr_map_get(&split->phases, expr);
    return phase ? phase : whole;
}

static bool keeps_whole_turns(const Graph *graph, Node node)
{
    double factor;
    if (node.op == OP_MUL)
        return expr_is_constant(graph, node.operand[0], &factor) && factor == floor(factor);
    return node.op == OP_ADD || node.op == OP_SUB || node.op == OP_NEG;
}

static uint32_t keep_without_coordinates(void *context, Expr expr)
{
    const Split *split = context;
    return expr_uses(split->graph, expr, SYMBOL_COORDINATE) ? 0 : expr;
}

static uint32_t split_node(void *context, Expr expr, const uint32_t *whole)
{
    Split *split = context;
    Graph *graph = split->graph;
    Node node = graph_node(graph, expr);
    if (node.op == OP_SYMBOL) {
        if (!split->description->variables[node.symbol.index].is_angle)
            return expr;
        expr_map_set(&split->phases, expr, expr);
        Expr turns = expr_symbol(graph, SYMBOL_TURNS, node.symbol.index);
        return expr_add(graph, expr, expr_mul(graph, expr_constant(graph, 2 * NUMBER_PI), turns));
    }
    Expr phases[3] = {0};
    for (size_t i = 0; i < op_arity(node.op); i++)
        phases[i] = phase_of(split, node.operand[i], whole[i]);
    if (node.op == OP_SIN || node.op == OP_COS || node.op == OP_TAN || node.op == OP_WRAP)
        return expr_with_operands(graph, expr, phases);
    if (keeps_whole_turns(graph, node))
        expr_map_set(&split->phases, expr, expr_with_operands(graph, expr, phases));
    return expr_with_operands(graph, expr, whole);
}

void angles_split(Graph *graph, const Description *description, Expr *exprs, size_t count)
{
    Split split = {.graph = graph, .description = description};
    ExprMap wholes = {0};
    Visitor visitor = {split_node, keep_without_coordinates, &split};
    expr_rewrite(graph, exprs, count, &visitor, &wholes, exprs);
    /* The whole value is as correct as a lost phase, but has other bits. */
    expr_map_close(&split.phases, graph);
    expr_map_free(&wholes);
}
