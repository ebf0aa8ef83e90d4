#include "sweep/lane_kernels.h"

#include <float.h>

#include "expr/calculus.h"

/* A function that peaks within a step stays below its tangent at the start. This many steps along
 * that tangent leaves room for one that is not quite concave. */
static const double REACH = 1.25;

typedef struct {
    const Flow *flow;
    Graph *graph;
    Slots slots;
    Expr *slot;     /* the symbols */
    Expr *meanings; /* of the flow's arguments */
    Expr *results;
} Builder;

static void read_flow_from(const Builder *builder, Expr time, size_t state)
{
    const Flow *flow = builder->flow;
    builder->meanings[0] = time;
    for (size_t i = 0; i < flow->size; i++)
        builder->meanings[1 + i] = builder->slot[state + i];
    for (size_t i = 0; i < flow->parameter_count; i++)
        builder->meanings[1 + flow->size + i] = builder->slot[builder->slots.parameters + i];
}

static void to_slots(const Builder *builder, const Expr *exprs, size_t count, Expr *results)
{
    expr_substitute(builder->graph, exprs, count, builder->flow->arguments, builder->meanings,
                    builder->flow->argument_count, results);
}

static Expr in_slots(const Builder *builder, Expr expr)
{
    to_slots(builder, &expr, 1, &expr);
    return expr;
}

/* a + b*c */
static Expr add_product(Graph *graph, Expr a, Expr b, Expr c)
{
    return expr_add(graph, a, expr_mul(graph, b, c));
}

static Expr scale(Graph *graph, double factor, Expr a)
{
    return expr_mul(graph, expr_constant(graph, factor), a);
}

static Expr step_length(const Builder *builder)
{
    const Expr *before = builder->slot + builder->slots.before;
    return expr_sub(builder->graph, before[CARRIED_END], before[CARRIED_START]);
}

static size_t build_stage(const Builder *builder)
{
    Graph *graph = builder->graph;
    const Slots *slots = &builder->slots;
    const Expr *slot = builder->slot, *before = slot + slots->before;
    const size_t size = builder->flow->size;
    Expr length = step_length(builder);
    Expr reach = expr_mul(graph, slot[SLOT_NEXT_NODE], length);
    Expr weight = expr_mul(graph, slot[SLOT_WEIGHT], length);
    read_flow_from(builder, add_product(graph, before[CARRIED_START], slot[SLOT_NODE], length),
                   slots->point);

    Expr *points = builder->results, *sums = points + size;
    to_slots(builder, builder->flow->rates, size + 1, sums);
    for (size_t i = 0; i < size; i++) {
        points[i] = add_product(graph, before[slots->carried_state + i], reach, sums[i]);
        sums[i] = add_product(graph, slot[slots->sum + i], weight, sums[i]);
    }
    return 2 * size + 1;
}

/* The integral of the cubic with the values and slopes of both ends. */
static Expr cubic_integral(Graph *graph, Expr length, const Expr *start, const Expr *end)
{
    Expr mean = scale(graph, 0.5, expr_add(graph, start[TALLY_VALUE], end[TALLY_VALUE]));
    Expr bend = scale(graph, 1.0 / 12, expr_sub(graph, start[TALLY_SLOPE], end[TALLY_SLOPE]));
    return expr_mul(graph, length, add_product(graph, mean, length, bend));
}

/* That cubic where the slope, taken as linear, falls through zero; without a peak, the end. */
static Expr cubic_peak(Graph *graph, Expr length, const Expr *start, const Expr *end)
{
    Expr first = expr_mul(graph, length, start[TALLY_SLOPE]);
    Expr last = expr_mul(graph, length, end[TALLY_SLOPE]);
    Expr s = expr_div(graph, first, expr_sub(graph, first, last));
    Expr change = expr_sub(graph, end[TALLY_VALUE], start[TALLY_VALUE]);
    Expr cubic = expr_add(graph, first, last);
    cubic = expr_sub(graph, cubic, scale(graph, 2, change));
    Expr quadratic = expr_sub(graph, expr_sub(graph, change, first), cubic);
    Expr value = add_product(graph, first, s, add_product(graph, quadratic, s, cubic));
    value = add_product(graph, start[TALLY_VALUE], s, value);

    Expr rises = expr_binary(graph, OP_LESS, EXPR_ZERO, first);
    Expr peaks = expr_binary(graph, OP_AND, rises, expr_binary(graph, OP_LESS, last, EXPR_ZERO));
    return expr_if(graph, peaks, expr_binary(graph, OP_MAX, value, end[TALLY_VALUE]),
                   end[TALLY_VALUE]);
}

static Expr is_finite(Graph *graph, Expr value)
{
    Expr size = expr_unary(graph, OP_ABS, value);
    return expr_binary(graph, OP_LESS_EQUAL, size, expr_constant(graph, DBL_MAX));
}

/* Where the slope is not finite, as for sqrt(x) at 0, the cubic does without it. */
static void build_tally(const Builder *builder, const Statistic *statistic, const Expr *start,
                        Expr *end)
{
    Graph *graph = builder->graph;
    Expr value = builder->flow->columns[statistic->column], length = step_length(builder);
    value = statistic->kind == STATISTIC_MIN   ? expr_neg(graph, value)
            : statistic->kind == STATISTIC_RMS ? expr_mul(graph, value, value)
                                               : value;
    Expr slope = in_slots(builder, flow_slope(builder->flow, value));
    end[TALLY_VALUE] = in_slots(builder, value);
    end[TALLY_SLOPE] = expr_if(graph, is_finite(graph, slope), slope, EXPR_ZERO);
    end[TALLY_TOTAL] =
        statistic_is_extreme(statistic)
            ? expr_binary(graph, OP_MAX, start[TALLY_TOTAL], cubic_peak(graph, length, start, end))
            : expr_add(graph, start[TALLY_TOTAL], cubic_integral(graph, length, start, end));
}

static void require(Graph *graph, Expr *condition, Expr a, Op op, Expr b)
{
    *condition = expr_binary(graph, OP_AND, *condition, expr_binary(graph, op, a, b));
}

/* An event is where `sense` times the function turns positive. A NaN fails both tests. */
static void build_watch(const Builder *builder, Expr function, Expr sense, Expr *no_event,
                        Expr *none_ahead)
{
    Graph *graph = builder->graph;
    Expr value = in_slots(builder, function);
    Expr slope = in_slots(builder, flow_slope(builder->flow, function));
    Expr ahead =
        add_product(graph, value, slope, expr_constant(graph, REACH * builder->flow->step));
    require(graph, no_event, expr_mul(graph, sense, value), OP_LESS, EXPR_ZERO);
    require(graph, none_ahead, expr_mul(graph, sense, ahead), OP_LESS, EXPR_ZERO);
}

static size_t build_survey(const Builder *builder, const SweepSpec *spec)
{
    Graph *graph = builder->graph;
    const Flow *flow = builder->flow;
    const Slots *slots = &builder->slots;
    const Expr *slot = builder->slot, *before = slot + slots->before;
    const size_t state = slots->after + slots->carried_state;
    Expr *after = builder->results, *no_event = &after[slots->carried_state];
    read_flow_from(builder, before[CARRIED_END], state);
    after[CARRIED_START] = before[CARRIED_END];
    after[CARRIED_COUNT] = expr_add(graph, before[CARRIED_COUNT], EXPR_ONE);
    after[CARRIED_END] = scale(graph, flow->step, after[CARRIED_COUNT]);
    after[CARRIED_NONE_AHEAD] = EXPR_ONE;

    Expr sum = EXPR_ZERO; /* is finite only if all its terms are */
    for (size_t i = 0; i < flow->size; i++)
        sum = expr_add(graph, sum, slot[state + i]);
    for (size_t i = 0; i < spec->statistic_count; i++) {
        size_t at = CARRIED_TALLY + i * TALLY_SIZE;
        build_tally(builder, &spec->statistics[i], before + at, after + at);
        sum = expr_add(graph, sum, after[at + TALLY_VALUE]);
    }
    *no_event = expr_binary(graph, OP_AND, before[CARRIED_NONE_AHEAD], is_finite(graph, sum));
    require(graph, no_event, EXPR_ZERO, OP_LESS, slot[SLOT_PIVOT]);
    require(graph, no_event, before[CARRIED_END], OP_LESS, slot[SLOT_STOP_TIME]);
    if (flow->until)
        build_watch(builder, flow->margin, EXPR_ONE, no_event, &after[CARRIED_NONE_AHEAD]);
    if (flow->section)
        build_watch(builder, flow->section, slot[SLOT_SENSE], no_event, &after[CARRIED_NONE_AHEAD]);
    return slots->carried_state + 1;
}

static Slots lay_out(const SweepSpec *spec, const Flow *flow)
{
    Slots slots = {.before = SLOT_FIXED_COUNT,
                   .carried_state = CARRIED_TALLY + TALLY_SIZE * spec->statistic_count};
    slots.carried_count = slots.carried_state + flow->size;
    slots.after = slots.before + slots.carried_count;
    slots.point = slots.after + slots.carried_count;
    slots.sum = slots.point + flow->size;
    slots.parameters = slots.sum + flow->size;
    slots.count = slots.parameters + flow->parameter_count;
    return slots;
}

static LaneKernel *build(const Builder *builder, size_t result_count, Error *error)
{
    KernelSpec spec = {builder->graph, builder->slot, builder->slots.count, builder->results,
                       result_count};
    return graph_check(builder->graph, error) ? lane_kernel_build(&spec, error) : NULL;
}

bool step_kernels_build(StepKernels *kernels, const SweepSpec *spec, const Flow *flow, Error *error)
{
    Arena arena = {0};
    *kernels = (StepKernels){.slots = lay_out(spec, flow)};
    const size_t count = kernels->slots.count;
    Builder builder = {flow,
                       flow->system->graph,
                       kernels->slots,
                       .slot = ARENA_NEW(&arena, Expr, count),
                       .meanings = ARENA_NEW(&arena, Expr, flow->argument_count),
                       .results = ARENA_NEW(&arena, Expr, count)};
    for (size_t i = 0; !arena.failed && i < count; i++)
        builder.slot[i] = expr_symbol(builder.graph, SYMBOL_AUXILIARY, i);
    bool built = (!arena.failed || error_no_memory(error)) &&
                 (kernels->stage = build(&builder, build_stage(&builder), error)) &&
                 (kernels->survey = build(&builder, build_survey(&builder, spec), error));
    arena_free(&arena);
    return built;
}

void step_kernels_free(StepKernels *kernels)
{
    lane_kernel_destroy(kernels->stage);
    lane_kernel_destroy(kernels->survey);
}
