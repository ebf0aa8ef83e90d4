/* Substitution, and questions about expressions. */
#include "expr/calculus.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "expr/walk.h"

typedef struct {
    Graph *graph;
    unsigned kinds; /* of the symbols in what is replaced; 0 if that includes a constant */
} Substitution;

static uint32_t keep_unaffected(void *context, Expr expr)
{
    const Substitution *substitution = context;
    unsigned kinds = substitution->kinds;
    return kinds && !(expr_symbol_kinds(substitution->graph, expr) & kinds) ? expr : 0;
}

static uint32_t rebuild(void *context, Expr expr, const uint32_t *operands)
{
    const Substitution *substitution = context;
    return expr_with_operands(substitution->graph, expr, operands);
}

void expr_substitute(Graph *graph, const Expr *exprs, size_t count, const Expr *from,
                     const Expr *to, size_t pair_count, Expr *results)
{
    ExprMap map = {0};
    unsigned kinds = 0;
    bool replaces_constant = false;
    for (size_t i = 0; i < pair_count; i++) {
        if (from[i] == EXPR_NONE || to[i] == EXPR_NONE)
            continue;
        expr_map_set(&map, from[i], to[i]);
        kinds |= expr_symbol_kinds(graph, from[i]);
        replaces_constant |= expr_is_constant(graph, from[i], NULL);
    }
    Substitution substitution = {graph, replaces_constant ? 0 : kinds};
    Visitor visitor = {rebuild, keep_unaffected, &substitution};
    expr_rewrite(graph, exprs, count, &visitor, &map, results);
    expr_map_free(&map);
}

typedef struct {
    Graph *graph;
    SymbolKind kind;
    const double *values;
} Valuation;

static uint32_t keep_other_kinds(void *context, Expr expr)
{
    const Valuation *valuation = context;
    return expr_uses(valuation->graph, expr, valuation->kind) ? 0 : expr;
}

static uint32_t put_value(void *context, Expr expr, const uint32_t *operands)
{
    const Valuation *valuation = context;
    const Node node = graph_node(valuation->graph, expr);
    if (node.op != OP_SYMBOL)
        return expr_with_operands(valuation->graph, expr, operands);
    return valuation->values ? expr_constant(valuation->graph, valuation->values[node.symbol.index])
                             : EXPR_ZERO;
}

void expr_put_values(Graph *graph, const Expr *exprs, size_t count, SymbolKind kind,
                     const double *values, Expr *results)
{
    ExprMap map = {0};
    Valuation valuation = {graph, kind, values};
    expr_rewrite(graph, exprs, count, &(Visitor){put_value, keep_other_kinds, &valuation}, &map,
                 results);
    expr_map_free(&map);
}

static uint32_t stop_at_symbol(void *context, Expr expr, const uint32_t *operands)
{
    (void)operands;
    return expr != *(const Expr *)context;
}

/* Without memory it answers yes, which is always safe. */
bool expr_depends_on(const Graph *graph, Expr expr, Expr symbol)
{
    return (expr_symbol_kinds(graph, expr) & expr_symbol_kinds(graph, symbol)) &&
           !expr_walk(graph, &expr, 1, &(Visitor){stop_at_symbol, NULL, &symbol}, NULL);
}

typedef struct {
    const Graph *graph;
    unsigned kinds;
} Scaling;

/* In this walk, a result is the degree plus 1. */
static uint32_t degree_of_fixed(void *context, Expr expr)
{
    const Scaling *scaling = context;
    return !(expr_symbol_kinds(scaling->graph, expr) & scaling->kinds);
}

static uint32_t degree_of(void *context, Expr expr, const uint32_t *operands)
{
    const Op op = graph_node(((Scaling *)context)->graph, expr).op;
    const uint32_t a = operands[0], b = operands[1];
    if (op == OP_SYMBOL)
        return 2;
    if (op == OP_MUL)
        return a + b <= UINT16_MAX ? a + b - 1 : 0;
    const bool is_sum = op == OP_ADD || op == OP_SUB;
    return op == OP_NEG || (is_sum && a == b) || (op == OP_DIV && b == 1) ? a : 0;
}

bool expr_is_homogeneous(const Graph *graph, Expr expr, SymbolKind kind, unsigned degree)
{
    ExprMap degrees = {0};
    Visitor visitor = {degree_of, degree_of_fixed, &(Scaling){graph, 1U << kind}};
    bool is_homogeneous = expr_walk(graph, &expr, 1, &visitor, &degrees) &&
                          expr_map_get(&degrees, expr) == degree + 1;
    expr_map_free(&degrees);
    return is_homogeneous;
}

/* Ends the walk at the first operation that is not linear. */
static uint32_t affine_degree_of(void *context, Expr expr, const uint32_t *operands)
{
    const Op op = graph_node(((Scaling *)context)->graph, expr).op;
    const bool first_is_fixed = operands[0] == 1, second_is_fixed = operands[1] == 1;
    const bool is_linear = op == OP_SYMBOL || op == OP_ADD || op == OP_SUB || op == OP_NEG ||
                           ((op == OP_MUL || op == OP_IF) && first_is_fixed) ||
                           ((op == OP_MUL || op == OP_DIV) && second_is_fixed);
    return is_linear ? 2 : 0;
}

bool expr_is_affine(const Graph *graph, Expr expr, unsigned kinds)
{
    Visitor visitor = {affine_degree_of, degree_of_fixed, &(Scaling){graph, kinds}};
    return expr_walk(graph, &expr, 1, &visitor, NULL);
}

void expr_mark_reachable(const Graph *graph, const Expr *roots, size_t count, bool *reached)
{
    Expr highest = EXPR_NONE;
    for (size_t i = 0; i < count; i++) {
        if (roots[i] != EXPR_NONE)
            reached[roots[i]] = true;
        if (roots[i] > highest)
            highest = roots[i];
    }
    for (Expr expr = highest; expr != EXPR_NONE; expr--) {
        if (!reached[expr])
            continue;
        Node node = graph_node(graph, expr);
        for (size_t i = 0; i < op_arity(node.op); i++)
            reached[node.operand[i]] = true;
    }
}

static uint32_t count_operation(void *context, Expr expr, const uint32_t *operands)
{
    (void)expr;
    *(size_t *)context += operands[0] != 0;
    return 1;
}

size_t expr_count_operations(const Graph *graph, const Expr *roots, size_t count)
{
    size_t operations = 0;
    bool counted =
        expr_walk(graph, roots, count, &(Visitor){count_operation, NULL, &operations}, NULL);
    return counted ? operations : graph_size(graph);
}

typedef struct {
    const Graph *graph;
    const double *parameters;
    double *values; /* a node's result is its place here, from 1 */
    size_t count, capacity;
} Evaluation;

static uint32_t evaluate(void *context, Expr expr, const uint32_t *operands)
{
    Evaluation *evaluation = context;
    Node node = graph_node(evaluation->graph, expr);
    if (!ARRAY_RESERVE(evaluation->values, evaluation->capacity, evaluation->count + 1))
        return 0;
    double *values = evaluation->values;
    double in[3] = {0};
    for (size_t i = 0; i < op_arity(node.op); i++)
        in[i] = values[operands[i] - 1];
    values[evaluation->count] = node.op == OP_CONSTANT ? node.value
                                : node.op == OP_SYMBOL ? evaluation->parameters[node.symbol.index]
                                                       : op_evaluate(node.op, in[0], in[1], in[2]);
    return (uint32_t)++evaluation->count;
}

double expr_evaluate(const Graph *graph, Expr expr, const double *parameters)
{
    double value = NAN;
    unsigned allowed = parameters ? 1U << SYMBOL_PARAMETER : 0;
    if (expr_is_constant(graph, expr, &value) || expr_symbol_kinds(graph, expr) & ~allowed)
        return value;
    Evaluation evaluation = {.graph = graph, .parameters = parameters};
    if (expr_walk(graph, &expr, 1, &(Visitor){evaluate, NULL, &evaluation}, NULL) &&
        evaluation.count)
        value = evaluation.values[evaluation.count - 1];
    free(evaluation.values);
    return value;
}
