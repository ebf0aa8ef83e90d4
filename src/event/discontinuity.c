#include "event/discontinuity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "expr/calculus.h"
#include "expr/walk.h"

/* A point is past its discontinuity by a few roundings, over which pieces that join have parted a
 * little. */
static const double JUMP_SLACKS = 1e6;

struct Discontinuities {
    Arena arena;
    size_t count, point_size;
    bool *timed;
    bool was_clear;                  /* the remembered point was on no discontinuity */
    EventFunctions *sides;           /* of a point; and after them the clearance */
    EventFunctions *guards, *pieces; /* of a point and then the sides */
    double *remembered, *trial;      /* a point and then the sides */
    double *before, *change;
    Jump jump;
};

/* Rewrites the quantities so that a symbol stands for each side. */
typedef struct {
    Graph *graph;
    Expr *sides, *symbols;
    size_t count;
    Expr clearance; /* 0 while a `sign` of the state is */
} Unpicking;

static bool is_discontinuity(const Graph *graph, Expr expr)
{
    const Op op = graph_node(graph, expr).op;
    return op == OP_SIGN || op == OP_FLOOR || op == OP_MOD || op == OP_WRAP ||
           (op == OP_IF && expr_unguarded(graph, expr) == expr);
}

static bool is_timed(const Graph *graph, Expr expr)
{
    return expr_symbol_kinds(graph, expr) == 1U << SYMBOL_TIME;
}

typedef struct {
    const Graph *graph;
    size_t count;
} Census;

static uint32_t count_discontinuity(void *context, Expr expr, const uint32_t *operands)
{
    (void)operands;
    Census *census = context;
    census->count += is_discontinuity(census->graph, expr);
    return 1;
}

/* False without memory. */
static bool count_discontinuities(const Graph *graph, const Expr *quantities, size_t count,
                                  size_t *discontinuities)
{
    Census census = {graph, 0};
    ExprMap seen = {0};
    const bool done =
        expr_walk(graph, quantities, count, &(Visitor){count_discontinuity, NULL, &census}, &seen);
    expr_map_free(&seen);
    *discontinuities = census.count;
    return done;
}

bool discontinuities_exist(const Graph *graph, const Expr *quantities, size_t count)
{
    size_t discontinuities;
    return !count_discontinuities(graph, quantities, count, &discontinuities) ||
           discontinuities > 0;
}

static Expr symbol_for(Unpicking *unpicking, Expr side)
{
    size_t i = 0;
    while (i < unpicking->count && unpicking->sides[i] != side)
        i++;
    if (i == unpicking->count) {
        unpicking->sides[unpicking->count++] = side;
        unpicking->symbols[i] = expr_symbol(unpicking->graph, SYMBOL_AUXILIARY, i);
    }
    return unpicking->symbols[i];
}

/* A motion may land on zero exactly as it passes through, and there `sign` is neither piece. */
static Expr side_of_sign(Unpicking *unpicking, Expr sign)
{
    Graph *graph = unpicking->graph;
    if (is_timed(graph, sign))
        return sign;
    unpicking->clearance = expr_mul(graph, unpicking->clearance, sign);
    const Expr positive =
        expr_binary(graph, OP_LESS, EXPR_ZERO, graph_node(graph, sign).operand[0]);
    return expr_if(graph, positive, EXPR_ONE, expr_constant(graph, -1));
}

/* The periods are counted from the remainder itself, so that the two change at the same point. */
static Expr unpick_remainder(Unpicking *unpicking, Expr remainder, const Expr *operands)
{
    Graph *graph = unpicking->graph;
    const Node node = graph_node(graph, remainder);
    const Expr turn = expr_constant(graph, 2 * NUMBER_PI);
    const Expr periods = expr_div(graph, expr_sub(graph, node.operand[0], remainder),
                                  node.op == OP_MOD ? node.operand[1] : turn);
    const Expr whole =
        expr_unary(graph, OP_FLOOR, expr_add(graph, periods, expr_constant(graph, 0.5)));
    return expr_sub(
        graph, operands[0],
        expr_mul(graph, symbol_for(unpicking, whole), node.op == OP_MOD ? operands[1] : turn));
}

static uint32_t unpick(void *context, Expr expr, const uint32_t *operands)
{
    Unpicking *unpicking = context;
    Graph *graph = unpicking->graph;
    if (!is_discontinuity(graph, expr))
        return expr_with_operands(graph, expr, operands);
    const Node node = graph_node(graph, expr);
    switch (node.op) {
    case OP_IF:
        return expr_if(graph, symbol_for(unpicking, node.operand[0]), operands[1], operands[2]);
    case OP_SIGN:
        return symbol_for(unpicking, side_of_sign(unpicking, expr));
    case OP_FLOOR:
        return symbol_for(unpicking, expr);
    default:
        return unpick_remainder(unpicking, expr, operands);
    }
}

/* There are at most `most` discontinuities. */
static bool compile(Discontinuities *discontinuities, Graph *graph, const KernelSpec *spec,
                    size_t most, Error *error)
{
    Arena *arena = &discontinuities->arena;
    const size_t size = discontinuities->point_size = spec->argument_count,
                 count = spec->result_count;
    Expr *arguments = ARENA_NEW(arena, Expr, size + most),
         *sides = ARENA_NEW(arena, Expr, most + 1);
    Expr *guards = ARENA_NEW(arena, Expr, most), *pieces = ARENA_NEW(arena, Expr, count);
    discontinuities->timed = ARENA_NEW(arena, bool, most);
    discontinuities->remembered = ARENA_NEW(arena, double, size + most);
    discontinuities->trial = ARENA_NEW(arena, double, size + most);
    discontinuities->before = ARENA_NEW(arena, double, count);
    discontinuities->change = ARENA_NEW(arena, double, count);
    if (arena->failed)
        return error_no_memory(error);

    memcpy(arguments, spec->arguments, size * sizeof *arguments);
    Unpicking unpicking = {graph, sides, arguments + size, 0, EXPR_ONE};
    ExprMap done = {0};
    expr_rewrite(graph, spec->results, count, &(Visitor){unpick, NULL, &unpicking}, &done, pieces);
    expr_map_free(&done);
    discontinuities->count = unpicking.count;
    sides[discontinuities->count] = unpicking.clearance;
    for (size_t i = 0; i < discontinuities->count; i++) {
        const Expr moved =
            expr_unary(graph, OP_ABS, expr_sub(graph, sides[i], arguments[size + i]));
        guards[i] = expr_sub(graph, expr_constant(graph, 0.5), moved);
        discontinuities->timed[i] = is_timed(graph, sides[i]);
    }
    const KernelSpec of_sides = {graph, arguments, size, sides, discontinuities->count + 1};
    const KernelSpec of_guards = {graph, arguments, size + discontinuities->count, guards,
                                  discontinuities->count};
    const KernelSpec of_pieces = {graph, arguments, size + discontinuities->count, pieces, count};
    return graph_check(graph, error) &&
           (discontinuities->sides = event_functions_create(&of_sides, error)) &&
           (discontinuities->guards = event_functions_create(&of_guards, error)) &&
           (discontinuities->pieces = event_functions_create(&of_pieces, error));
}

bool discontinuities_build(Discontinuities **discontinuities, Graph *graph, const KernelSpec *spec,
                           Error *error)
{
    size_t most;
    *discontinuities = NULL;
    if (!count_discontinuities(graph, spec->results, spec->result_count, &most))
        return error_no_memory(error);
    if (most == 0)
        return true;
    Discontinuities *built = calloc(1, sizeof *built);
    if (built ? compile(built, graph, spec, most, error) : error_no_memory(error))
        *discontinuities = built;
    else
        discontinuities_destroy(built);
    return *discontinuities != NULL;
}

void discontinuities_destroy(Discontinuities *discontinuities)
{
    if (!discontinuities)
        return;
    event_functions_destroy(discontinuities->sides);
    event_functions_destroy(discontinuities->guards);
    event_functions_destroy(discontinuities->pieces);
    arena_free(&discontinuities->arena);
    free(discontinuities);
}

/* Returns whether the point is clear of the discontinuities. */
static bool copy_with_sides(Discontinuities *discontinuities, const double *point, double *copy)
{
    memcpy(copy, point, discontinuities->point_size * sizeof *copy);
    const EventValue *sides = event_values(discontinuities->sides, point);
    for (size_t i = 0; i < discontinuities->count; i++)
        copy[discontinuities->point_size + i] = sides[i].value;
    return sides[discontinuities->count].value != 0;
}

void discontinuities_take_sides(Discontinuities *discontinuities, const double *arguments)
{
    discontinuities->was_clear =
        copy_with_sides(discontinuities, arguments, discontinuities->remembered);
}

EventFunctions *discontinuities_guards(Discontinuities *discontinuities, EventStep *step)
{
    step->held = discontinuities->remembered + 1 + step->size;
    return discontinuities->guards;
}

/* A side that is undefined, as in the unused arm of an `if`, differs from none. */
static bool sides_differ(double one, double other)
{
    return fabs(one - other) > 0;
}

const Jump *discontinuities_jump(Discontinuities *discontinuities, const double *arguments)
{
    double *sides = discontinuities->trial + discontinuities->point_size;
    const double *old_sides = discontinuities->remembered + discontinuities->point_size;
    copy_with_sides(discontinuities, arguments, discontinuities->trial);
    bool crossed = false, timed = true;
    for (size_t i = 0; i < discontinuities->count; i++)
        if (sides_differ(sides[i], old_sides[i])) {
            crossed = true;
            timed &= discontinuities->timed[i];
        }
    if (!crossed)
        return NULL;

    const size_t count = event_functions_count(discontinuities->pieces);
    const EventValue *values = event_values(discontinuities->pieces, discontinuities->trial);
    for (size_t i = 0; i < count; i++)
        discontinuities->change[i] = values[i].value;
    memcpy(sides, old_sides, discontinuities->count * sizeof *sides);
    values = event_values(discontinuities->pieces, discontinuities->trial);
    bool jumps = false;
    for (size_t i = 0; i < count; i++) {
        const double change = discontinuities->change[i] - values[i].value;
        discontinuities->before[i] = values[i].value;
        discontinuities->change[i] = fabs(change) > JUMP_SLACKS * values[i].slack ? change : 0;
        jumps |= discontinuities->change[i] != 0;
    }
    discontinuities->jump = (Jump){timed, discontinuities->before, discontinuities->change};
    return jumps ? &discontinuities->jump : NULL;
}

bool discontinuities_lie_between(Discontinuities *discontinuities, const double *one,
                                 const double *other)
{
    const bool is_clear = copy_with_sides(discontinuities, one, discontinuities->trial);
    const EventValue *sides = event_values(discontinuities->sides, other);
    if (discontinuities->was_clear && !(is_clear && sides[discontinuities->count].value != 0))
        return true;
    for (size_t i = 0; i < discontinuities->count; i++)
        if (sides_differ(sides[i].value, discontinuities->trial[discontinuities->point_size + i]))
            return true;
    return false;
}
