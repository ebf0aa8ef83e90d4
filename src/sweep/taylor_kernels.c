#include "sweep/taylor_kernels.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "event/enclosure.h"
#include "expr/calculus.h"
#include "ode/accuracy.h"

/* An enclosure leaves out rounding, so each ball is wider by this share of its size. */
static const double BALL_ROUNDING = 8 * DBL_EPSILON;

typedef struct {
    const SweepSpec *spec;
    const Flow *flow;
    Graph *graph;
    TaylorSlots at;
    Expr *slot;  /* the symbols */
    Expr *next;  /* what a kernel gives for each slot */
    Expr *ends;  /* the flow's arguments at the step's end */
    Ball *balls; /* and over the step */
    Expr *slopes;
    Expr length;
} Builder;

static Expr size_of(Graph *graph, Expr a)
{
    return expr_unary(graph, OP_ABS, a);
}

static Expr term(const Builder *builder, size_t k, size_t entry)
{
    return builder->slot[builder->at.terms + (k - 1) * builder->flow->size + entry];
}

static void require(const Builder *builder, size_t verdict, Expr condition)
{
    Expr *all = &builder->next[builder->at.verdicts + verdict];
    *all = *all ? expr_binary(builder->graph, OP_AND, *all, condition) : condition;
}

/* The polynomial differs from its chord by each term times s - s^k, which is at most 1, and at most
 * a quarter for the square. */
static Ball enclose_entry(const Builder *builder, size_t entry, Expr change)
{
    Graph *graph = builder->graph;
    const Expr h = builder->length, before = builder->slot[1 + entry];
    Expr bends = EXPR_ZERO;
    for (size_t k = builder->flow->order; k >= 2; k--) {
        const Expr size = size_of(graph, term(builder, k, entry));
        bends = expr_add_product(graph, k == 2 ? expr_scale(graph, 0.25, size) : size, bends, h);
    }
    const Expr half = expr_scale(graph, 0.5, change);
    const Expr radius = expr_add_product(graph, size_of(graph, half), expr_mul(graph, h, h), bends);
    const Expr size = expr_add(graph, size_of(graph, before), radius);
    return (Ball){expr_add(graph, before, half),
                  expr_add(graph, radius, expr_scale(graph, BALL_ROUNDING, size))};
}

/* Horner's rule for the polynomial and its slope, and then Kahan's compensated sum. */
static void advance_entry(const Builder *builder, size_t entry)
{
    Graph *graph = builder->graph;
    const Expr h = builder->length, before = builder->slot[1 + entry];
    Expr value = term(builder, builder->flow->order, entry), slope = EXPR_ZERO;
    for (size_t k = builder->flow->order - 1; k > 0; k--) {
        slope = expr_add_product(graph, value, slope, h);
        value = expr_add_product(graph, term(builder, k, entry), value, h);
    }
    builder->slopes[entry] = expr_add_product(graph, value, slope, h);
    const Expr change = expr_add_product(graph, builder->slot[builder->at.carry + entry], value, h);
    const Expr after = expr_add(graph, before, change);
    builder->ends[1 + entry] = builder->next[builder->at.after + entry] = after;
    builder->next[builder->at.carry + entry] =
        expr_sub(graph, change, expr_sub(graph, after, before));
    builder->balls[1 + entry] = enclose_entry(builder, entry, change);
}

static void at_end(const Builder *builder, const Expr *exprs, size_t count, Expr *results)
{
    expr_substitute(builder->graph, exprs, count, builder->flow->arguments, builder->ends,
                    builder->flow->argument_count, results);
}

/* As defect_judge does, up to where that needs the noise of the rates. */
static void judge_defects(const Builder *builder)
{
    Graph *graph = builder->graph;
    const Flow *flow = builder->flow;
    const Expr h = builder->length;
    const double tolerance = DEFECT_ALLOWANCE * fmax(DBL_EPSILON, flow->tolerance);
    const Expr usual =
        expr_add(graph, expr_scale(graph, USUAL_NOISE, h),
                 expr_scale(graph, 8 * DBL_EPSILON, size_of(graph, builder->ends[0])));
    Expr *excess = builder->next + builder->at.excess, sum = EXPR_ZERO;
    at_end(builder, flow->rates, flow->size, excess);
    for (size_t i = 0; i < flow->size; i++) {
        const Expr slope = builder->slopes[i], after = builder->ends[1 + i];
        const Expr defect = expr_mul(graph, h, size_of(graph, expr_sub(graph, excess[i], slope)));
        const Expr change = size_of(graph, expr_sub(graph, after, builder->slot[1 + i]));
        const Expr size = expr_binary(graph, OP_MAX, builder->slot[builder->at.scales + i], change);
        const Expr rates =
            expr_add(graph, size_of(graph, slope), size_of(graph, term(builder, 1, i)));
        excess[i] =
            expr_sub(graph, defect,
                     expr_add_product(graph, expr_scale(graph, tolerance, size), usual, rates));
        require(builder, VERDICT_ACCURATE, expr_binary(graph, OP_LESS_EQUAL, excess[i], EXPR_ZERO));
        sum = expr_add(graph, sum, excess[i]);
    }
    require(builder, VERDICT_REGULAR, expr_is_finite(graph, sum));
}

static void judge_pivots(const Builder *builder)
{
    Graph *graph = builder->graph;
    const TaylorSlots *at = &builder->at;
    Expr *largest = builder->next + at->largest_pivots;
    at_end(builder, builder->flow->pivots, builder->flow->pivot_count, largest);
    for (size_t i = 0; i < builder->flow->pivot_count; i++) {
        const Expr first = builder->slot[at->pivots + i], last = largest[i];
        largest[i] = expr_binary(graph, OP_MAX, builder->slot[at->largest_pivots + i], first);
        require(builder, VERDICT_REGULAR, expr_binary(graph, OP_LESS, EXPR_ZERO, first));
        require(builder, VERDICT_REGULAR,
                expr_binary(graph, OP_LESS, expr_scale(graph, SUSPECT_PIVOT, largest[i]), last));
    }
}

/* An average changes in every step, and an extreme only where it can be beaten. */
static bool screen_statistics(const Builder *builder)
{
    Graph *graph = builder->graph;
    const SweepSpec *spec = builder->spec;
    const Flow *flow = builder->flow;
    Expr columns[MAX_STATISTICS], unchanged = EXPR_ONE;
    Enclosure found[MAX_STATISTICS];
    for (size_t i = 0; i < spec->statistic_count; i++)
        columns[i] = flow->columns[spec->statistics[i].column];
    if (!enclose_expressions(graph, flow->arguments, builder->balls, flow->argument_count, columns,
                             spec->statistic_count, found))
        return false;
    for (size_t i = 0; i < spec->statistic_count; i++) {
        const Statistic *statistic = &spec->statistics[i];
        const Expr most = expr_binary(graph, statistic->kind == STATISTIC_MIN ? OP_SUB : OP_ADD,
                                      found[i].ball.radius, found[i].ball.centre);
        const Expr stands =
            expr_binary(graph, OP_LESS_EQUAL, most, builder->slot[builder->at.totals + i]);
        unchanged = expr_binary(graph, OP_AND, unchanged,
                                statistic_is_extreme(statistic) ? stands : EXPR_ZERO);
    }
    const Expr is_early =
        expr_binary(graph, OP_LESS, builder->ends[0], expr_constant(graph, spec->from));
    require(builder, VERDICT_NO_STATISTIC, expr_binary(graph, OP_OR, is_early, unchanged));
    return true;
}

/* False without memory. */
static bool express_advance(Builder *builder)
{
    Graph *graph = builder->graph;
    const Flow *flow = builder->flow;
    for (size_t i = 0; i < flow->argument_count; i++) {
        builder->ends[i] = builder->slot[i];
        builder->balls[i] = (Ball){builder->slot[i], EXPR_ZERO};
    }
    const Expr end = builder->ends[0] = builder->slot[builder->at.end];
    builder->length = expr_sub(graph, end, builder->slot[0]);
    const Expr half = expr_scale(graph, 0.5, builder->length);
    const Expr size = expr_add(graph, size_of(graph, end), builder->length);
    builder->balls[0] = (Ball){expr_add(graph, builder->slot[0], half),
                               expr_add(graph, half, expr_scale(graph, BALL_ROUNDING, size))};
    for (size_t i = 0; i < flow->size; i++)
        advance_entry(builder, i);
    judge_defects(builder);
    judge_pivots(builder);
    return screen_statistics(builder) &&
           flow_screen(flow, builder->balls, builder->slot[builder->at.sense],
                       &builder->next[builder->at.verdicts + VERDICT_NO_EVENT]);
}

static TaylorSlots lay_out(const SweepSpec *spec, const Flow *flow, size_t seed_count)
{
    TaylorSlots at = {.sense = flow->argument_count};
    at.totals = at.sense + 1;
    at.carry = at.totals + spec->statistic_count;
    at.largest_pivots = at.carry + flow->size;
    at.after = at.kept_count = at.largest_pivots + flow->pivot_count;
    at.excess = at.after + flow->size;
    at.verdicts = at.excess + flow->size;
    at.end = at.verdicts + VERDICT_COUNT;
    at.scales = at.end + 1;
    at.pivots = at.scales + flow->size;
    at.seeds = at.pivots + flow->pivot_count;
    at.terms = at.seeds + seed_count;
    at.count = at.terms + flow->order * flow->size;
    return at;
}

static LaneKernel *build(const Builder *builder, size_t first, size_t end, Error *error)
{
    const KernelSpec spec = {builder->graph, builder->slot, builder->at.count,
                             builder->next + first, end - first};
    return graph_check(builder->graph, error) ? lane_kernel_build(&spec, error) : NULL;
}

static bool build_step(TaylorKernels *kernels, Builder *builder, const Recurrence *recurrence,
                       Arena *arena, Error *error)
{
    const Flow *flow = builder->flow;
    const TaylorSlots at = kernels->slots = builder->at =
        lay_out(builder->spec, flow, recurrence->seed_count);
    builder->slot = ARENA_NEW(arena, Expr, at.count);
    builder->next = ARENA_NEW(arena, Expr, at.count);
    builder->ends = ARENA_NEW(arena, Expr, flow->argument_count);
    builder->balls = ARENA_NEW(arena, Ball, flow->argument_count);
    builder->slopes = ARENA_NEW(arena, Expr, flow->size);
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = 0; i < at.count; i++)
        builder->slot[i] = i < flow->argument_count
                               ? flow->arguments[i]
                               : expr_symbol(builder->graph, SYMBOL_AUXILIARY, i);
    memcpy(builder->next + at.pivots, flow->pivots, flow->pivot_count * sizeof(Expr));
    for (size_t i = 0; i < recurrence->seed_count; i++)
        builder->next[at.seeds + i] = recurrence->seeds[i];
    memcpy(builder->next + at.terms, flow->rates, flow->size * sizeof(Expr));
    if (!express_advance(builder))
        return error_no_memory(error);
    return (kernels->start = build(builder, at.pivots, at.terms + flow->size, error)) &&
           (kernels->series = lane_series_build(recurrence, flow->order, error)) &&
           (kernels->advance = build(builder, at.carry, at.end, error));
}

bool taylor_kernels_build(TaylorKernels *kernels, const SweepSpec *spec, const Flow *flow,
                          Error *error)
{
    Arena arena = {0};
    *kernels = (TaylorKernels){0};
    Builder builder = {.spec = spec, .flow = flow, .graph = flow->system->graph};
    const SeriesSpec series = {flow->arguments[0], flow->arguments + 1, flow->rates, flow->size};
    Recurrence recurrence = {0};
    const bool built = recurrence_build(&recurrence, builder.graph, &series, &arena, error) &&
                       build_step(kernels, &builder, &recurrence, &arena, error);
    kernel_destroy(recurrence.kernel);
    arena_free(&arena);
    return built;
}

void taylor_kernels_free(TaylorKernels *kernels)
{
    lane_kernel_destroy(kernels->start);
    lane_kernel_destroy(kernels->series);
    lane_kernel_destroy(kernels->advance);
}
