/* Sparse forward-mode differentiation: every node carries the list of its partial derivatives. */
#include "expr/sparse.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "expr/calculus.h"
#include "expr/store.h"
#include "expr/walk.h"

typedef struct {
    uint32_t column;
    Expr value;
} Partial;

typedef struct {
    Expr expr;
    uint32_t operands[3];  /* places; 0 for none */
    uint32_t readers;      /* still to come; the list is freed after the last */
    uint32_t first_column; /* that any reader needs */
    Partial *partials;
    size_t count, capacity;
} Gradient;

/* A node's result in the walk is its place among the gradients. Those up to here are empty. */
enum { PLACE_OF_FIXED = 1 };

typedef struct {
    Graph *graph;
    SymbolKind kind;
    Gradient *gradients;
    size_t count, capacity;
} Pass;

static uint32_t skip_fixed(void *context, Expr expr)
{
    const Pass *pass = context;
    return expr_uses(pass->graph, expr, pass->kind) ? 0 : PLACE_OF_FIXED;
}

static uint32_t give_place(void *context, Expr expr, const uint32_t *operands)
{
    Pass *pass = context;
    if (!ARRAY_RESERVE(pass->gradients, pass->capacity, pass->count + 1))
        return 0;
    pass->gradients[pass->count] =
        (Gradient){expr, {operands[0], operands[1], operands[2]}, .first_column = UINT32_MAX};
    return (uint32_t)pass->count++;
}

static void add_reader(Gradient *gradient, uint32_t first_column)
{
    gradient->readers++;
    if (first_column < gradient->first_column)
        gradient->first_column = first_column;
}

/* Puts a partial in its place, which is nearly always the end. */
static bool insert(Gradient *gradient, size_t at, Partial partial)
{
    if (!ARRAY_RESERVE(gradient->partials, gradient->capacity, gradient->count + 1))
        return false;
    Partial *all = gradient->partials;
    memmove(all + at + 1, all + at, (gradient->count++ - at) * sizeof *all);
    all[at] = partial;
    return true;
}

static size_t first_from(const Gradient *gradient, uint32_t column)
{
    size_t low = 0, high = gradient->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (gradient->partials[middle].column < column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool apply_chain_rule(Pass *pass, Gradient *gradient)
{
    const Gradient *operands[3];
    size_t next[3];
    for (size_t i = 0; i < 3; i++) {
        operands[i] = &pass->gradients[gradient->operands[i]];
        next[i] = first_from(operands[i], gradient->first_column);
    }
    for (;;) {
        uint32_t column = UINT32_MAX;
        for (size_t i = 0; i < 3; i++)
            if (next[i] < operands[i]->count && operands[i]->partials[next[i]].column < column)
                column = operands[i]->partials[next[i]].column;
        if (column == UINT32_MAX)
            return true;
        Expr rates[3] = {EXPR_ZERO, EXPR_ZERO, EXPR_ZERO};
        for (size_t i = 0; i < 3; i++)
            if (next[i] < operands[i]->count && operands[i]->partials[next[i]].column == column)
                rates[i] = operands[i]->partials[next[i]++].value;
        const Expr value = expr_chain_rule(pass->graph, gradient->expr, rates);
        if (value != EXPR_ZERO && !insert(gradient, gradient->count, (Partial){column, value}))
            return false;
    }
}

/* A sum takes over the list of an operand that nothing else reads, so that a long sum does not
 * copy its list for every term. */
static bool extend_sum(Graph *graph, Op op, Gradient *sum, Gradient *taken, const Gradient *term)
{
    sum->partials = taken->partials;
    sum->count = taken->count;
    sum->capacity = taken->capacity;
    taken->partials = NULL;
    for (size_t i = first_from(term, sum->first_column); i < term->count; i++) {
        const uint32_t column = term->partials[i].column;
        const size_t at = first_from(sum, column);
        const bool is_new = at == sum->count || sum->partials[at].column != column;
        if (is_new && !insert(sum, at, (Partial){column, EXPR_ZERO}))
            return false;
        Partial *partial = &sum->partials[at];
        partial->value = expr_binary(graph, op, partial->value, term->partials[i].value);
        if (partial->value == EXPR_ZERO)
            memmove(partial, partial + 1, (--sum->count - at) * sizeof *partial);
    }
    return true;
}

static bool differentiate_node(Pass *pass, Gradient *gradient)
{
    const Node node = graph_node(pass->graph, gradient->expr);
    if (node.op == OP_SYMBOL)
        return insert(gradient, 0, (Partial){node.symbol.index, EXPR_ONE});
    Gradient *first = &pass->gradients[gradient->operands[0]];
    Gradient *second = &pass->gradients[gradient->operands[1]];
    const bool swaps = node.op == OP_ADD && second->count > first->count;
    Gradient *longer = swaps ? second : first;
    if ((node.op == OP_ADD || node.op == OP_SUB) && longer->count && longer->readers == 1)
        return extend_sum(pass->graph, node.op, gradient, longer, swaps ? first : second);
    return apply_chain_rule(pass, gradient);
}

static bool differentiate_nodes(Pass *pass)
{
    Gradient *all = pass->gradients;
    for (size_t place = pass->count; place-- > PLACE_OF_FIXED + 1;)
        for (size_t i = 0; i < 3; i++)
            add_reader(&all[all[place].operands[i]], all[place].first_column);
    for (size_t place = PLACE_OF_FIXED + 1; place < pass->count; place++) {
        if (graph_has_failed(pass->graph) || !differentiate_node(pass, &all[place]))
            return false;
        for (size_t i = 0; i < 3; i++) {
            Gradient *operand = &all[all[place].operands[i]];
            if (--operand->readers == 0) {
                free(operand->partials);
                operand->partials = NULL;
            }
        }
    }
    return true;
}

static bool copy_row(const Gradient *gradient, uint32_t first_column, Arena *arena, SparseRow *row)
{
    const size_t start = first_from(gradient, first_column), count = gradient->count - start;
    size_t *columns = ARENA_NEW(arena, size_t, count);
    Expr *values = ARENA_NEW(arena, Expr, count);
    if (!columns || !values)
        return false;
    for (size_t i = 0; i < count; i++) {
        columns[i] = gradient->partials[start + i].column;
        values[i] = gradient->partials[start + i].value;
    }
    *row = (SparseRow){count, columns, values};
    return true;
}

void expr_jacobian(Graph *graph, const Expr *exprs, size_t count, SymbolKind kind,
                   JacobianPart part, Arena *arena, SparseRow *rows)
{
    Pass pass = {.graph = graph, .kind = kind};
    ExprMap places = {0};
    const uint32_t none[3] = {0}, step = part == JACOBIAN_UPPER_TRIANGLE;
    give_place(&pass, EXPR_NONE, none);
    bool done = give_place(&pass, EXPR_NONE, none) == PLACE_OF_FIXED &&
                expr_walk(graph, exprs, count, &(Visitor){give_place, skip_fixed, &pass}, &places);
    for (uint32_t i = 0; done && i < count; i++)
        add_reader(&pass.gradients[expr_map_get(&places, exprs[i])], i * step);
    done = done && differentiate_nodes(&pass);
    for (uint32_t i = 0; done && i < count; i++)
        done =
            copy_row(&pass.gradients[expr_map_get(&places, exprs[i])], i * step, arena, &rows[i]);
    if (!done) {
        graph_note_no_memory(graph);
        memset(rows, 0, count * sizeof *rows);
    }
    for (size_t place = 0; place < pass.count; place++)
        free(pass.gradients[place].partials);
    free(pass.gradients);
    expr_map_free(&places);
}

Expr sparse_entry(SparseRow row, size_t column)
{
    for (size_t i = 0; i < row.count && row.columns[i] <= column; i++)
        if (row.columns[i] == column)
            return row.values[i];
    return EXPR_ZERO;
}
