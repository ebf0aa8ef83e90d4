#include "lang/functions.h"

#include <string.h>

#include "base/array.h"
#include "lang/rotation.h"

Value value_scalar(Expr expr)
{
    return (Value){1, .component = {expr}};
}

const char *value_kind_text(Value value)
{
    return value.size == 1 ? "a scalar" : value.size == ROTATION_SIZE ? "a rotation" : "a vector";
}

Value value_combine(Graph *graph, Op op, Value a, Value b)
{
    Value result = {.size = a.size > b.size ? a.size : b.size};
    for (size_t i = 0; i < result.size; i++)
        result.component[i] = expr_binary(graph, op, a.component[a.size > 1 ? i : 0],
                                          b.component[b.size > 1 ? i : 0]);
    return result;
}

/* a*b - c*d. Each product has a line to itself, so that every compiler numbers the nodes alike. */
static Expr product_difference(Graph *graph, Expr a, Expr b, Expr c, Expr d)
{
    Expr first = expr_mul(graph, a, b);
    return expr_sub(graph, first, expr_mul(graph, c, d));
}

static Value build_clamp(Graph *graph, const Value *arguments)
{
    Value raised = value_combine(graph, OP_MAX, arguments[0], arguments[1]);
    return value_combine(graph, OP_MIN, raised, arguments[2]);
}

static Value build_if(Graph *graph, const Value *arguments)
{
    Value result = arguments[1];
    for (size_t i = 0; i < result.size; i++)
        result.component[i] = expr_if(graph, arguments[0].component[0], result.component[i],
                                      arguments[2].component[i]);
    return result;
}

static Value build_dot(Graph *graph, const Value *arguments)
{
    return value_scalar(expr_add_dot(graph, EXPR_ZERO, arguments[0].component,
                                     arguments[1].component, arguments[0].size));
}

static Value build_cross(Graph *graph, const Value *arguments)
{
    const Expr *a = arguments[0].component, *b = arguments[1].component;
    if (arguments[0].size == 2)
        return value_scalar(product_difference(graph, a[0], b[1], a[1], b[0]));
    Value result = {.size = 3};
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3, k = (i + 2) % 3;
        result.component[i] = product_difference(graph, a[j], b[k], a[k], b[j]);
    }
    return result;
}

/* Its derivative at the zero vector is 0. */
static Value build_norm(Graph *graph, const Value *arguments)
{
    Value square = build_dot(graph, (Value[]){arguments[0], arguments[0]});
    return value_scalar(expr_unary(graph, OP_SQRT, square.component[0]));
}

static Value build_rotate(Graph *graph, const Value *arguments)
{
    Value result = arguments[0];
    Expr x = result.component[0], y = result.component[1];
    Expr sine = expr_unary(graph, OP_SIN, arguments[1].component[0]);
    Expr cosine = expr_unary(graph, OP_COS, arguments[1].component[0]);
    result.component[0] = product_difference(graph, x, cosine, y, sine);
    result.component[1] = expr_add_dot(graph, EXPR_ZERO, (Expr[]){x, y}, (Expr[]){sine, cosine}, 2);
    return result;
}

static Value build_turn(const Scope *scope, Graph *graph, const Value *arguments)
{
    return rotation_about(scope, graph, arguments[0].component[0], arguments[1]);
}

static Value build_inverse(Graph *graph, const Value *arguments)
{
    return rotation_inverse(graph, arguments[0]);
}

static Value build_spin(Graph *graph, const Value *arguments)
{
    (void)graph;
    return rotation_spin(arguments[0]);
}

const Function functions[] = {
    {"x", "s", .op = OP_SIN},
    {"x", "s", .op = OP_COS},
    {"x", "s", .op = OP_TAN},
    {"x", "s", .op = OP_ASIN},
    {"x", "s", .op = OP_ACOS},
    {"x", "s", .op = OP_ATAN},
    {"y, x", "ss", .op = OP_ATAN2},
    {"x", "s", .op = OP_SINH},
    {"x", "s", .op = OP_COSH},
    {"x", "s", .op = OP_TANH},
    {"x", "s", .op = OP_EXP},
    {"x", "s", .op = OP_LOG},
    {"x", "s", .op = OP_SQRT},
    {"x", "s", .op = OP_ABS},
    {"x", "s", .op = OP_SIGN},
    {"a, b", "ss", .op = OP_MIN},
    {"a, b", "ss", .op = OP_MAX},
    {"x", "s", .op = OP_FLOOR},
    {"a, b", "ss", .op = OP_MOD},
    {"angle", "s", .op = OP_WRAP},
    {"x, low, high", "sss", .build = build_clamp, "clamp"},
    {"condition, a, b", "saa", .build = build_if, "if"},
    {"u, v", "vv", .build = build_dot, "dot"},
    {"u, v", "vv", .build = build_cross, "cross"},
    {"v", "v", .build = build_norm, "norm"},
    {"v, angle", "vs", .build = build_rotate, "rotate"},
    {"angle, axis", "sx", .own_name = "turn", .build_in_scope = build_turn},
    {"R", "r", .build = build_inverse, "inverse"},
    {"R", "r", .build = build_spin, "spin"},
};

const size_t function_count = ARRAY_LENGTH(functions);

const char *function_name(const Function *function)
{
    return function->own_name ? function->own_name : op_name(function->op);
}

const Function *function_find(const char *name)
{
    for (size_t i = 0; i < function_count; i++)
        if (!strcmp(function_name(&functions[i]), name))
            return &functions[i];
    return NULL;
}

Value function_apply(const Function *function, const Scope *scope, Graph *graph,
                     const Value *arguments)
{
    if (function->build_in_scope)
        return function->build_in_scope(scope, graph, arguments);
    if (function->build)
        return function->build(graph, arguments);
    Expr operands[FUNCTION_MAX_ARGUMENTS] = {EXPR_NONE};
    for (size_t i = 0; function->signature[i]; i++)
        operands[i] = arguments[i].component[0];
    return value_scalar(expr_apply(graph, function->op, operands));
}
