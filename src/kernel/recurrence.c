/* Automatic differentiation to any order, as in Jorba and Zou, Experimental Mathematics 14 (2005).
 * An operation with a jump or a kink keeps the branch that it takes at order 0. */
#include "kernel/recurrence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "expr/calculus.h"

/* What is known of a node of the source graph. These are expressions of the rule's graph. */
typedef struct {
    Expr term;  /* its coefficient k */
    Expr value; /* its coefficient 0 */
    uint32_t depth;
} Expansion;

/* The sum of products of two nodes' coefficients, each left[j] times j if `weighted`. */
typedef struct {
    Expr left, right, symbol;
    bool weighted;
} Sum;

typedef struct {
    Expr *items;
    size_t count, capacity;
} ExprList;

typedef struct {
    Graph *source, *rule;
    Expansion *expansions;
    size_t expansion_count, expansion_capacity;
    Sum *sums;
    size_t sum_count, sum_capacity;
    ExprList seeds, arguments, results, pending;
    size_t symbol_count;
    Expr order[ORDER_ARGUMENTS];
    bool failed;
} Builder;

static void push(Builder *builder, ExprList *list, Expr expr)
{
    if (ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = expr;
    else
        builder->failed = true;
}

/* The source graph grows as the rule is built, so the result is not to be kept. */
static Expansion *expansion_of(Builder *builder, Expr expr)
{
    if (expr >= builder->expansion_count) {
        const size_t count = graph_size(builder->source);
        if (!ARRAY_RESERVE(builder->expansions, builder->expansion_capacity, count)) {
            builder->failed = true;
            return &builder->expansions[EXPR_ZERO];
        }
        memset(builder->expansions + builder->expansion_count, 0,
               (count - builder->expansion_count) * sizeof(Expansion));
        builder->expansion_count = count;
    }
    return &builder->expansions[expr];
}

static Expr new_symbol(Builder *builder)
{
    return expr_symbol(builder->rule, SYMBOL_AUXILIARY, builder->symbol_count++);
}

static Expr term_of(Builder *builder, Expr expr)
{
    return expansion_of(builder, expr)->term;
}

static Expr value_of(Builder *builder, Expr expr)
{
    double constant;
    if (expr_is_constant(builder->source, expr, &constant))
        return expr_constant(builder->rule, constant);
    if (!expansion_of(builder, expr)->value) {
        expansion_of(builder, expr)->value = new_symbol(builder);
        push(builder, &builder->seeds, expr);
    }
    return expansion_of(builder, expr)->value;
}

static Expr sum_of(Builder *builder, Expr left, Expr right, bool weighted)
{
    if (term_of(builder, left) == EXPR_ZERO || term_of(builder, right) == EXPR_ZERO)
        return EXPR_ZERO;
    if (!ARRAY_RESERVE(builder->sums, builder->sum_capacity, builder->sum_count + 1)) {
        builder->failed = true;
        return EXPR_ZERO;
    }
    builder->sums[builder->sum_count] = (Sum){left, right, new_symbol(builder), weighted};
    return builder->sums[builder->sum_count++].symbol;
}

/* Coefficient k of `varying` times coefficient 0 of `factor`. */
static Expr scaled_term(Builder *builder, Expr varying, Expr factor)
{
    const Expr term = term_of(builder, varying);
    return term == EXPR_ZERO ? term : expr_mul(builder->rule, term, value_of(builder, factor));
}

/* For y' = slope a'. Only lower orders of the slope are needed, so it may depend on y. */
static Expr chain_term(Builder *builder, Expr a, Expr slope)
{
    if (term_of(builder, a) == EXPR_ZERO)
        return EXPR_ZERO;
    /* Sharing the series of -slope spares the cosine a negation at each order. */
    const Node node = graph_node(builder->source, slope);
    const Expr positive = node.op == OP_NEG ? node.operand[0] : slope;
    Graph *rule = builder->rule;
    const Expr sum = sum_of(builder, a, positive, true);
    const Expr lower = expr_mul(rule, sum, builder->order[ORDER_INVERSE]);
    return expr_binary(rule, node.op == OP_NEG ? OP_SUB : OP_ADD, scaled_term(builder, a, slope),
                       lower);
}

static Expr product_term(Builder *builder, Expr a, Expr b)
{
    Graph *rule = builder->rule;
    const Expr sum = sum_of(builder, a, b, false);
    if (a == b)
        return expr_add(rule, sum, scaled_term(builder, a, expr_add(builder->source, a, a)));
    /* The deeper operand's coefficient is ready last, so it is added last. */
    const uint32_t depth = expansion_of(builder, a)->depth;
    const Expr early = depth <= expansion_of(builder, b)->depth ? a : b, late = early == a ? b : a;
    const Expr partial = expr_add(rule, sum, scaled_term(builder, early, late));
    return expr_add(rule, partial, scaled_term(builder, late, early));
}

static Expr quotient_term(Builder *builder, Expr y, Expr a, Expr b)
{
    Graph *rule = builder->rule;
    const Expr sum = sum_of(builder, b, y, false);
    const Expr known = expr_add(rule, sum, scaled_term(builder, b, y));
    const Expr inverse = value_of(builder, expr_div(builder->source, EXPR_ONE, b));
    return expr_mul(rule, expr_sub(rule, term_of(builder, a), known), inverse);
}

static Expr root_term(Builder *builder, Expr y, Expr a)
{
    Graph *source = builder->source;
    const Expr rest = expr_sub(builder->rule, term_of(builder, a), sum_of(builder, y, y, false));
    const Expr slope = expr_div(source, expr_constant(source, 0.5), y);
    return expr_mul(builder->rule, rest, value_of(builder, slope));
}

static Expr power_term(Builder *builder, Expr y, Expr base, Expr exponent)
{
    Graph *source = builder->source;
    const Expr by_base = expr_mul(source, exponent, expr_div(source, y, base));
    const Expr by_exponent = expr_mul(source, y, expr_unary(source, OP_LOG, base));
    const Expr first = chain_term(builder, base, by_base);
    return expr_add(builder->rule, first, chain_term(builder, exponent, by_exponent));
}

static Expr angle_term(Builder *builder, Expr rise, Expr run)
{
    Graph *source = builder->source;
    const Expr square = expr_add(source, expr_mul(source, rise, rise), expr_mul(source, run, run));
    const Expr first = chain_term(builder, rise, expr_div(source, run, square));
    return expr_sub(builder->rule, first, chain_term(builder, run, expr_div(source, rise, square)));
}

static Expr chosen_term(Builder *builder, Expr condition, Expr then, Expr otherwise)
{
    const Expr holds = value_of(builder, condition);
    return expr_if(builder->rule, holds, term_of(builder, then), term_of(builder, otherwise));
}

static Expr operation_term(Builder *builder, Expr y, Node node)
{
    Graph *source = builder->source;
    const Expr a = node.operand[0], b = node.operand[1];
    switch (node.op) {
    case OP_ADD:
    case OP_SUB:
        return expr_binary(builder->rule, node.op, term_of(builder, a), term_of(builder, b));
    case OP_NEG:
        return expr_neg(builder->rule, term_of(builder, a));
    case OP_MUL:
        return product_term(builder, a, b);
    case OP_DIV:
        return quotient_term(builder, y, a, b);
    case OP_SQRT:
        return root_term(builder, y, a);
    case OP_POW:
        return power_term(builder, y, a, b);
    case OP_ATAN2:
        return angle_term(builder, a, b);
    case OP_SIN:
    case OP_COS:
    case OP_TAN:
    case OP_ATAN:
    case OP_SINH:
    case OP_COSH:
    case OP_TANH:
    case OP_EXP:
    case OP_LOG:
        return chain_term(builder, a, expr_slope(source, y));
    case OP_ASIN:
        return chain_term(builder, a, expr_div(source, EXPR_ONE, expr_unary(source, OP_COS, y)));
    case OP_ACOS: {
        const Expr inverse = expr_div(source, EXPR_ONE, expr_unary(source, OP_SIN, y));
        return chain_term(builder, a, expr_neg(source, inverse));
    }
    case OP_ABS:
    case OP_WRAP:
        return scaled_term(builder, a, expr_slope(source, y));
    case OP_MIN:
        return chosen_term(builder, expr_binary(source, OP_LESS, a, b), a, b);
    case OP_MAX:
        return chosen_term(builder, expr_binary(source, OP_LESS, b, a), a, b);
    case OP_IF:
        return chosen_term(builder, a, b, node.operand[2]);
    case OP_MOD: {
        const Expr periods = expr_unary(source, OP_FLOOR, expr_div(source, a, b));
        return expr_sub(builder->rule, term_of(builder, a), scaled_term(builder, b, periods));
    }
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

/* A whole power as products, whose series need no division by a base that may be zero. */
static Expr as_products(Graph *graph, Node node)
{
    double exponent;
    if (node.op != OP_POW || !expr_is_constant(graph, node.operand[1], &exponent) ||
        !(exponent >= 1 && exponent <= UINT32_MAX) || exponent != floor(exponent))
        return EXPR_NONE;
    return expr_whole_power(graph, node.operand[0], (uint32_t)exponent);
}

/* Gives the node its term, or else returns a node that needs one first. */
static Expr try_expand(Builder *builder, Expr expr)
{
    const Node node = graph_node(builder->source, expr);
    bool varies = false;
    uint32_t depth = 0;
    for (size_t i = 0; i < op_arity(node.op); i++) {
        const Expr term = term_of(builder, node.operand[i]);
        if (!term)
            return node.operand[i];
        varies |= term != EXPR_ZERO;
        if (depth <= expansion_of(builder, node.operand[i])->depth)
            depth = expansion_of(builder, node.operand[i])->depth + 1;
    }
    const Expr products = varies ? as_products(builder->source, node) : EXPR_NONE;
    if (products && !term_of(builder, products))
        return products;
    Expr term = EXPR_ZERO;
    if (varies)
        term = products ? term_of(builder, products) : operation_term(builder, expr, node);
    expansion_of(builder, expr)->term = term;
    expansion_of(builder, expr)->depth = depth;
    return EXPR_NONE;
}

static Expr expand(Builder *builder, Expr root)
{
    ExprList *pending = &builder->pending;
    push(builder, pending, root);
    while (pending->count && !builder->failed) {
        const Expr expr = pending->items[pending->count - 1];
        const Expr needed = term_of(builder, expr) ? EXPR_NONE : try_expand(builder, expr);
        if (needed)
            push(builder, pending, needed);
        else
            pending->count--;
    }
    return builder->failed ? EXPR_ZERO : term_of(builder, root);
}

static void expand_all(Builder *builder, const SeriesSpec *spec)
{
    for (size_t i = 0; i < ORDER_ARGUMENTS; i++)
        push(builder, &builder->arguments, builder->order[i] = new_symbol(builder));
    expansion_of(builder, spec->time)->term = builder->order[ORDER_IS_FIRST];
    for (size_t i = 0; i < spec->size; i++) {
        const Expr symbol = new_symbol(builder);
        expansion_of(builder, spec->state[i])->term = symbol;
        push(builder, &builder->arguments, symbol);
    }
    for (size_t i = 0; i < spec->size; i++)
        expand(builder, spec->rates[i]);
    /* Expanding a slope can add further sums. */
    for (size_t i = 0; i < builder->sum_count; i++)
        expand(builder, builder->sums[i].right);
}

static void list_interface(Builder *builder, const SeriesSpec *spec, size_t padded_count)
{
    Graph *rule = builder->rule;
    for (size_t i = 0; i < builder->seeds.count; i++)
        push(builder, &builder->arguments, value_of(builder, builder->seeds.items[i]));
    for (size_t i = 0; i < padded_count; i++) {
        const Sum *sum = i < builder->sum_count ? &builder->sums[i] : NULL;
        push(builder, &builder->arguments, sum ? sum->symbol : new_symbol(builder));
        Expr left = sum ? term_of(builder, sum->left) : EXPR_ZERO;
        if (sum && sum->weighted)
            left = expr_mul(rule, left, builder->order[ORDER_K]);
        push(builder, &builder->results, left);
    }
    for (size_t i = 0; i < padded_count; i++)
        push(builder, &builder->results,
             i < builder->sum_count ? term_of(builder, builder->sums[i].right) : EXPR_ZERO);
    for (size_t i = 0; i < spec->size; i++)
        push(builder, &builder->results,
             expr_mul(rule, term_of(builder, spec->rates[i]), builder->order[ORDER_NEXT_INVERSE]));
}

static bool build_rule(Builder *builder, Recurrence *recurrence, const SeriesSpec *spec,
                       Arena *arena, Error *error)
{
    builder->expansion_count = builder->expansion_capacity = graph_size(builder->source);
    builder->expansions = calloc(builder->expansion_count, sizeof *builder->expansions);
    if (!builder->expansions || !builder->rule)
        return error_no_memory(error);
    expand_all(builder, spec);
    const size_t groups = (builder->sum_count + RECURRENCE_GROUP - 1) / RECURRENCE_GROUP;
    recurrence->sum_count = groups * RECURRENCE_GROUP;
    if (!builder->failed)
        list_interface(builder, spec, recurrence->sum_count);
    recurrence->seed_count = builder->seeds.count;
    recurrence->seeds =
        arena_duplicate(arena, builder->seeds.items, builder->seeds.count, sizeof(Expr));
    if (builder->failed || arena->failed)
        return error_no_memory(error);
    if (!graph_check(builder->source, error))
        return false;
    const KernelSpec kernel = {builder->rule, builder->arguments.items, builder->arguments.count,
                               builder->results.items, builder->results.count};
    recurrence->kernel = kernel_build(&kernel, error);
    return recurrence->kernel != NULL;
}

bool recurrence_build(Recurrence *recurrence, Graph *graph, const SeriesSpec *spec, Arena *arena,
                      Error *error)
{
    Builder builder = {.source = graph, .rule = graph_create()};
    const bool built = build_rule(&builder, recurrence, spec, arena, error);
    graph_destroy(builder.rule);
    free(builder.expansions);
    free(builder.sums);
    free(builder.seeds.items);
    free(builder.arguments.items);
    free(builder.results.items);
    free(builder.pending.items);
    return built;
}
