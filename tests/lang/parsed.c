#include "lang/parsed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Description latest;

__attribute__((destructor)) static void free_latest(void)
{
    description_free(&latest);
}

const Description *parsed_bytes(const char *bytes, size_t length)
{
    ModelSource source = {.name = "good", .text = bytes, .length = length};
    Error error;
    free_latest();
    assert_ok(description_parse(&latest, &source, &error), &error);
    return &latest;
}

const Description *parsed(const char *text)
{
    return parsed_bytes(text, strlen(text));
}

const char *refusal_of_bytes(const char *bytes, size_t length)
{
    ModelSource source = {.name = "bad", .path = "bad.model", .text = bytes, .length = length};
    Description description;
    Error error;
    if (description_parse(&description, &source, &error))
        fail_with("accepted: %.300s", bytes);
    assert_int_equal(error.kind, ERROR_INPUT);
    return test_format("%s", error.message);
}

const char *refusal(const char *text)
{
    return refusal_of_bytes(text, strlen(text));
}

static double symbol_value(const Description *description, Symbol symbol, const double *values)
{
    static const double bases[] = {
        [SYMBOL_TIME] = 0.25,        [SYMBOL_COORDINATE] = 1, [SYMBOL_VELOCITY] = 10,
        [SYMBOL_ACCELERATION] = 100, [SYMBOL_STATE] = 0.5,    [SYMBOL_INPUT] = 7};
    if (symbol.kind == SYMBOL_PARAMETER && description)
        return values[description->parameters[symbol.index].value];
    return symbol.kind <= SYMBOL_INPUT ? bases[symbol.kind] + symbol.index : NAN;
}

static double evaluate(const Description *description, const Graph *graph, Expr expr)
{
    double *values = test_keep(calloc(graph_size(graph), sizeof *values));
    for (Expr i = EXPR_ZERO; i <= expr; i++) {
        Node node = graph_node(graph, i);
        values[i] = node.op == OP_CONSTANT ? node.value
                    : node.op == OP_SYMBOL
                        ? symbol_value(description, node.symbol, values)
                        : op_evaluate(node.op, values[node.operand[0]], values[node.operand[1]],
                                      values[node.operand[2]]);
    }
    return values[expr];
}

double sample_value(const Description *description, Expr expr)
{
    assert_int_not_equal(expr, EXPR_NONE);
    return evaluate(description, description->graph, expr);
}

double sample_text(const Description *description, const char *text)
{
    Graph *graph = description ? graph_fork(description->graph) : graph_create();
    Expr expr;
    Error error;
    if (!description_parse_expression(description, graph, text, USE_COLUMN, &expr, &error))
        fail_with("%s: %s", text, error.message);
    double value = evaluate(description, graph, expr);
    graph_destroy(graph);
    return value;
}
