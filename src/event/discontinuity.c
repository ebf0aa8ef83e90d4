#include "event/discontinuity.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/number.h"
#include "expr/calculus.h"
#include "expr/walk.h"

/* A located point lies a few roundings past the change, where pieces that join have parted a
 * little. */
static const double JUMP_ROUNDINGS = 1e6;

struct Discontinuities {
    Arena arena;
    size_t count, point_size;
    bool *timed;
    bool was_clear;                  /* the remembered point was on no discontinuity */
    EventFunctions *sides;           /* of a point; and after them the clearance */
    EventFunctions *guards, *pieces; /* of a point and then the sides */
    double *remembered, *trial;      /* a point and then the sides */
    double *new_sides, *before, *change, *later_change;
    EventValue *after;
    Jump jump;
};

/* Rewrites the quantities so that a symbol stands for each side. */
typedef struct {
    Graph *graph;
    Expr *sides, *symbols;
    size_t count;
    Expr clearance; /* 0 while any `sign` of the state is 0 */
} Splitter;

bool expr_is_discontinuity(const Graph *graph, Expr expr)
{
    const Op op = graph_node(graph, expr).op;
    return op_traits[op].piecewise >= PIECEWISE_JUMP && !op_is_condition(op) &&
           expr_unguarded(graph, expr) == expr;
}

Expr remainder_period(Graph *graph, Expr remainder)
{
    const Node node = graph_node(graph, remainder);
    return node.op == OP_MOD ? node.operand[1] : expr_constant(graph, 2 * NUMBER_PI);
}

Expr remainder_whole_periods(Graph *graph, Expr remainder)
{
    const Expr taken = expr_sub(graph, graph_node(graph, remainder).operand[0], remainder);
    const Expr periods = expr_div(graph, taken, remainder_period(graph, remainder));
    return expr_unary(graph, OP_FLOOR, expr_add(graph, periods, expr_constant(graph, 0.5)));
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
    census->count += expr_is_discontinuity(census->graph, expr);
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

static Expr symbol_for(Splitter *splitter, Expr side)
{
    size_t i = 0;
    while (i < splitter->count && splitter->sides[i] != side)
        i++;
    if (i == splitter->count) {
        splitter->sides[splitter->count++] = side;
        splitter->symbols[i] = expr_symbol(splitter->graph, SYMBOL_AUXILIARY, i);
    }
    return splitter->symbols[i];
}

/* A motion may land on zero exactly as it passes through, and there `sign` is neither piece. */
static Expr side_of_sign(Splitter *splitter, Expr sign)
{
    Graph *graph = splitter->graph;
    if (is_timed(graph, sign))
        return sign;
    splitter->clearance = expr_mul(graph, splitter->clearance, sign);
    const Expr positive =
        expr_binary(graph, OP_LESS, EXPR_ZERO, graph_node(graph, sign).operand[0]);
    return expr_if(graph, positive, EXPR_ONE, expr_constant(graph, -1));
}

static uint32_t split(void *context, Expr expr, const uint32_t *operands)
{
    Splitter *splitter = context;
    Graph *graph = splitter->graph;
    if (!expr_is_discontinuity(graph, expr))
        return expr_with_operands(graph, expr, operands);
    const Node node = graph_node(graph, expr);
    if (node.op == OP_IF)
        return expr_if(graph, symbol_for(splitter, node.operand[0]), operands[1], operands[2]);
    if (op_traits[node.op].piecewise == PIECEWISE_STEP)
        return symbol_for(splitter, node.op == OP_SIGN ? side_of_sign(splitter, expr) : expr);
    const Expr period = node.op == OP_MOD ? operands[1] : remainder_period(graph, expr);
    const Expr periods = symbol_for(splitter, remainder_whole_periods(graph, expr));
    return expr_sub(graph, operands[0], expr_mul(graph, periods, period));
}

/* The quantities have `most` discontinuities, some of which may share a side. */
static bool compile(Discontinuities *set, Graph *graph, const KernelSpec *spec, size_t most,
                    Error *error)
{
    Arena *arena = &set->arena;
    const size_t size = set->point_size = spec->argument_count, count = spec->result_count;
    Expr *arguments = ARENA_NEW(arena, Expr, size + most),
         *sides = ARENA_NEW(arena, Expr, most + 1);
    Expr *guards = ARENA_NEW(arena, Expr, most), *pieces = ARENA_NEW(arena, Expr, count);
    set->timed = ARENA_NEW(arena, bool, most);
    set->remembered = ARENA_NEW(arena, double, size + most);
    set->trial = ARENA_NEW(arena, double, size + most);
    set->before = ARENA_NEW(arena, double, count);
    set->after = ARENA_NEW(arena, EventValue, count);
    set->change = ARENA_NEW(arena, double, count);
    set->later_change = ARENA_NEW(arena, double, count);
    set->new_sides = ARENA_NEW(arena, double, most);
    if (arena->failed)
        return error_no_memory(error);

    memcpy(arguments, spec->arguments, size * sizeof *arguments);
    Splitter splitter = {graph, sides, arguments + size, 0, EXPR_ONE};
    ExprMap done = {0};
    expr_rewrite(graph, spec->results, count, &(Visitor){split, NULL, &splitter}, &done, pieces);
    expr_map_free(&done);
    set->count = splitter.count;
    sides[set->count] = splitter.clearance;
    for (size_t i = 0; i < set->count; i++) {
        const Expr moved =
            expr_unary(graph, OP_ABS, expr_sub(graph, sides[i], arguments[size + i]));
        guards[i] = expr_sub(graph, expr_constant(graph, 0.5), moved);
        set->timed[i] = is_timed(graph, sides[i]);
    }
    const KernelSpec of_sides = {graph, arguments, size, sides, set->count + 1};
    const KernelSpec of_guards = {graph, arguments, size + set->count, guards, set->count};
    const KernelSpec of_pieces = {graph, arguments, size + set->count, pieces, count};
    return graph_check(graph, error) && (set->sides = event_functions_create(&of_sides, error)) &&
           (set->guards = event_functions_create(&of_guards, error)) &&
           (set->pieces = event_functions_create_unitless(&of_pieces, error));
}

bool discontinuities_build(Discontinuities **set, Graph *graph, const KernelSpec *spec,
                           Error *error)
{
    size_t most;
    *set = NULL;
    if (!count_discontinuities(graph, spec->results, spec->result_count, &most))
        return error_no_memory(error);
    if (most == 0)
        return true;
    Discontinuities *built = calloc(1, sizeof *built);
    if (built ? compile(built, graph, spec, most, error) : error_no_memory(error))
        *set = built;
    else
        discontinuities_destroy(built);
    return *set != NULL;
}

void discontinuities_destroy(Discontinuities *set)
{
    if (!set)
        return;
    event_functions_destroy(set->sides);
    event_functions_destroy(set->guards);
    event_functions_destroy(set->pieces);
    arena_free(&set->arena);
    free(set);
}

/* Returns whether the point lies on no discontinuity. */
static bool copy_with_sides(Discontinuities *set, const double *point, double *copy)
{
    memcpy(copy, point, set->point_size * sizeof *copy);
    const EventValue *sides = event_values(set->sides, point);
    for (size_t i = 0; i < set->count; i++)
        copy[set->point_size + i] = sides[i].value;
    return sides[set->count].value != 0;
}

void discontinuities_take_sides(Discontinuities *set, const double *arguments)
{
    set->was_clear = copy_with_sides(set, arguments, set->remembered);
}

EventFunctions *discontinuities_guards(Discontinuities *set, EventStep *step)
{
    step->held = set->remembered + 1 + step->size;
    return set->guards;
}

/* The quantities at the trial point, by the pieces of these sides. */
static const EventValue *values_on(Discontinuities *set, const double *sides)
{
    memcpy(set->trial + set->point_size, sides, set->count * sizeof *sides);
    return event_values(set->pieces, set->trial);
}

/* The new pieces less the remembered ones, at the trial point; 0 where that is only rounding. */
static void compare_pieces(Discontinuities *set, double *change)
{
    const size_t count = event_functions_count(set->pieces);
    memcpy(set->after, values_on(set, set->new_sides), count * sizeof *set->after);
    const EventValue *old = values_on(set, set->remembered + set->point_size);
    for (size_t i = 0; i < count; i++) {
        const double difference = set->after[i].value - old[i].value;
        const double rounding = fmax(set->after[i].rounding, old[i].rounding);
        change[i] = fabs(difference) > JUMP_ROUNDINGS * rounding ? difference : 0;
    }
}

/* Pieces that join where an argument is zero have no rounding there to measure their parting by.
 * But they part much further as the motion goes on, which needs no scale in the user's units. */
static void move_on(const EventStep *step, double *point)
{
    const double length = step->end - step->start;
    const double clock = fabs(point[0]) + fabs(step->start) + DBL_EPSILON * length;
    const double s = (point[0] - step->start) / length, lead = JUMP_ROUNDINGS * DBL_EPSILON * clock;
    point[0] += lead;
    /* Along the tangent, since the step may be far shorter than that. */
    for (size_t i = 0; i < step->size; i++)
        point[1 + i] += lead * event_step_rate(step, i, s);
}

/* A side that is undefined, as in the unused arm of an `if`, differs from none. */
const Jump *discontinuities_jump(Discontinuities *set, const EventStep *step,
                                 const double *arguments)
{
    const double *sides = set->trial + set->point_size;
    const double *old_sides = set->remembered + set->point_size;
    copy_with_sides(set, arguments, set->trial);
    bool crossed = false, timed = true;
    for (size_t i = 0; i < set->count; i++)
        if (islessgreater(sides[i], old_sides[i])) {
            crossed = true;
            timed &= set->timed[i];
        }
    if (!crossed)
        return NULL;

    memcpy(set->new_sides, sides, set->count * sizeof *sides);
    compare_pieces(set, set->change);
    const size_t count = event_functions_count(set->pieces);
    const EventValue *old = values_on(set, old_sides);
    for (size_t i = 0; i < count; i++)
        set->before[i] = old[i].value;
    move_on(step, set->trial);
    compare_pieces(set, set->later_change);
    bool jumps = false;
    for (size_t i = 0; i < count; i++) {
        if (fabs(set->later_change[i] - set->change[i]) > fabs(set->change[i]))
            set->change[i] = 0;
        jumps |= set->change[i] != 0;
    }
    set->jump = (Jump){timed, set->before, set->change};
    return jumps ? &set->jump : NULL;
}

bool discontinuities_lie_between(Discontinuities *set, const double *one, const double *other)
{
    const bool is_clear = copy_with_sides(set, one, set->trial);
    const EventValue *sides = event_values(set->sides, other);
    if (set->was_clear && !(is_clear && sides[set->count].value != 0))
        return true;
    for (size_t i = 0; i < set->count; i++)
        if (islessgreater(sides[i].value, set->trial[set->point_size + i]))
            return true;
    return false;
}
