#include "sweep/lane_kernels.h"

#include "event/enclosure.h"
#include "expr/calculus.h"

typedef struct {
    const Flow *flow;
    Graph *graph;
    Slots slots;
    Expr *slot;     /* the symbols */
    Expr *meanings; /* of the flow's arguments */
    Expr *results;
    Ball *balls; /* of the flow's arguments, over the step */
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
    read_flow_from(builder, expr_add_product(graph, before[CARRIED_START], slot[SLOT_NODE], length),
                   slots->point);

    Expr *points = builder->results, *sums = points + size;
    to_slots(builder, builder->flow->rates, size + 1, sums);
    for (size_t i = 0; i < size; i++) {
        points[i] = expr_add_product(graph, before[slots->carried_state + i], reach, sums[i]);
        sums[i] = expr_add_product(graph, slot[slots->sum + i], weight, sums[i]);
    }
    return 2 * size + 1;
}

/* The integral of the cubic with the values and slopes of both ends. */
static Expr cubic_integral(Graph *graph, Expr length, const Expr *start, const Expr *end)
{
    Expr mean = expr_scale(graph, 0.5, expr_add(graph, start[TALLY_VALUE], end[TALLY_VALUE]));
    Expr bend = expr_scale(graph, 1.0 / 12, expr_sub(graph, start[TALLY_SLOPE], end[TALLY_SLOPE]));
    return expr_mul(graph, length, expr_add_product(graph, mean, length, bend));
}

/* That cubic where the slope, taken as linear, falls through zero; without a peak, the end. */
static Expr cubic_peak(Graph *graph, Expr length, const Expr *start, const Expr *end)
{
    Expr first = expr_mul(graph, length, start[TALLY_SLOPE]);
    Expr last = expr_mul(graph, length, end[TALLY_SLOPE]);
    Expr s = expr_div(graph, first, expr_sub(graph, first, last));
    Expr change = expr_sub(graph, end[TALLY_VALUE], start[TALLY_VALUE]);
    Expr cubic = expr_add(graph, first, last);
    cubic = expr_sub(graph, cubic, expr_scale(graph, 2, change));
    Expr quadratic = expr_sub(graph, expr_sub(graph, change, first), cubic);
    Expr value = expr_add_product(graph, first, s, expr_add_product(graph, quadratic, s, cubic));
    value = expr_add_product(graph, start[TALLY_VALUE], s, value);

    Expr rises = expr_binary(graph, OP_LESS, EXPR_ZERO, first);
    Expr peaks = expr_binary(graph, OP_AND, rises, expr_binary(graph, OP_LESS, last, EXPR_ZERO));
    return expr_if(graph, peaks, expr_binary(graph, OP_MAX, value, end[TALLY_VALUE]),
                   end[TALLY_VALUE]);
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
    end[TALLY_SLOPE] = expr_if(graph, expr_is_finite(graph, slope), slope, EXPR_ZERO);
    end[TALLY_TOTAL] =
        statistic_is_extreme(statistic)
            ? expr_binary(graph, OP_MAX, start[TALLY_TOTAL], cubic_peak(graph, length, start, end))
            : expr_add(graph, start[TALLY_TOTAL], cubic_integral(graph, length, start, end));
}

static void require(Graph *graph, Expr *condition, Expr a, Op op, Expr b)
{
    *condition = expr_binary(graph, OP_AND, *condition, expr_binary(graph, op, a, b));
}

static bool is_watched(const Flow *flow, size_t entry)
{
    const Graph *graph = flow->system->graph;
    const Expr symbol = flow->arguments[1 + entry];
    return (flow->until && expr_depends_on(graph, flow->until, symbol)) ||
           (flow->section && expr_depends_on(graph, flow->section, symbol));
}

/* Hermite's cubic differs from its chord by s (1 - s) times a line through these two bends. */
static Ball enclose_cubic(Graph *graph, Expr length, const Expr *values, const Expr *rates)
{
    const Expr change = expr_sub(graph, values[1], values[0]);
    Expr bends = EXPR_ZERO;
    for (size_t i = 0; i < 2; i++) {
        const Expr bend = expr_sub(graph, expr_mul(graph, length, rates[i]), change);
        bends = expr_add(graph, bends, expr_unary(graph, OP_ABS, bend));
    }
    const Expr half = expr_constant(graph, 0.5);
    return (Ball){expr_add_product(graph, values[0], half, change),
                  expr_add_product(graph, expr_scale(graph, 4.0 / 27, bends), half,
                                   expr_unary(graph, OP_ABS, change))};
}

/* Encloses the step's dense output, and carries the rates at its end on to the next step. */
static void enclose_step(const Builder *builder, Expr *after)
{
    Graph *graph = builder->graph;
    const Flow *flow = builder->flow;
    const Expr *before = builder->slot + builder->slots.before, length = step_length(builder);
    for (size_t i = 0; i < flow->argument_count; i++)
        builder->balls[i] = (Ball){builder->meanings[i], EXPR_ZERO};
    const Expr half = expr_scale(graph, 0.5, length);
    builder->balls[0] = (Ball){expr_add(graph, before[CARRIED_START], half), half};
    for (size_t i = 0, at = builder->slots.carried_rates; i < flow->size; i++) {
        if (!is_watched(flow, i))
            continue;
        after[at] = in_slots(builder, flow->rates[i]);
        const Expr values[] = {before[builder->slots.carried_state + i], builder->meanings[1 + i]};
        builder->balls[1 + i] =
            enclose_cubic(graph, length, values, (const Expr[]){before[at], after[at]});
        at++;
    }
}

static bool build_survey(const Builder *builder, const SweepSpec *spec)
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
    after[CARRIED_END] = expr_scale(graph, flow->step, after[CARRIED_COUNT]);

    Expr sum = EXPR_ZERO; /* is finite only if all its terms are */
    for (size_t i = 0; i < flow->size; i++)
        sum = expr_add(graph, sum, slot[state + i]);
    for (size_t i = 0; i < spec->statistic_count; i++) {
        size_t at = CARRIED_TALLY + i * TALLY_SIZE;
        build_tally(builder, &spec->statistics[i], before + at, after + at);
        sum = expr_add(graph, sum, after[at + TALLY_VALUE]);
    }
    *no_event = expr_is_finite(graph, sum);
    require(graph, no_event, EXPR_ZERO, OP_LESS, slot[SLOT_PIVOT]);
    require(graph, no_event, before[CARRIED_END], OP_LESS, slot[SLOT_STOP_TIME]);
    enclose_step(builder, after);
    return flow_screen(flow, builder->balls, slot[SLOT_SENSE], no_event);
}

static Slots lay_out(const SweepSpec *spec, const Flow *flow)
{
    Slots slots = {.before = SLOT_FIXED_COUNT,
                   .carried_rates = CARRIED_TALLY + TALLY_SIZE * spec->statistic_count};
    slots.carried_state = slots.carried_rates;
    for (size_t i = 0; i < flow->size; i++)
        slots.carried_state += is_watched(flow, i);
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
                       .results = ARENA_NEW(&arena, Expr, count),
                       .balls = ARENA_NEW(&arena, Ball, flow->argument_count)};
    for (size_t i = 0; !arena.failed && i < count; i++)
        builder.slot[i] = expr_symbol(builder.graph, SYMBOL_AUXILIARY, i);
    bool built = (!arena.failed || error_no_memory(error)) &&
                 (kernels->stage = build(&builder, build_stage(&builder), error)) &&
                 (build_survey(&builder, spec) || error_no_memory(error)) &&
                 (kernels->survey = build(&builder, kernels->slots.carried_state + 1, error));
    arena_free(&arena);
    return built;
}

void step_kernels_free(StepKernels *kernels)
{
    lane_kernel_destroy(kernels->stage);
    lane_kernel_destroy(kernels->survey);
}
