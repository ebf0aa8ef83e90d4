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
} Drafting;

static void read_flow_from(const Drafting *drafting, Expr time, size_t state)
{
    const Flow *flow = drafting->flow;
    drafting->meanings[0] = time;
    for (size_t i = 0; i < flow->size; i++)
        drafting->meanings[1 + i] = drafting->slot[state + i];
    for (size_t i = 0; i < flow->parameter_count; i++)
        drafting->meanings[1 + flow->size + i] = drafting->slot[drafting->slots.parameters + i];
}

static void to_slots(const Drafting *drafting, const Expr *exprs, size_t count, Expr *results)
{
    expr_substitute(drafting->graph, exprs, count, drafting->flow->arguments, drafting->meanings,
                    drafting->flow->argument_count, results);
}

static Expr in_slots(const Drafting *drafting, Expr expr)
{
    to_slots(drafting, &expr, 1, &expr);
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

static Expr step_length(const Drafting *drafting)
{
    const Expr *before = drafting->slot + drafting->slots.before;
    return expr_sub(drafting->graph, before[CARRIED_END], before[CARRIED_START]);
}

static size_t draft_stage(const Drafting *drafting)
{
    Graph *graph = drafting->graph;
    const Slots *slots = &drafting->slots;
    const Expr *slot = drafting->slot, *before = slot + slots->before;
    const size_t size = drafting->flow->size;
    Expr length = step_length(drafting);
    Expr reach = expr_mul(graph, slot[SLOT_NEXT_NODE], length);
    Expr weight = expr_mul(graph, slot[SLOT_WEIGHT], length);
    read_flow_from(drafting, add_product(graph, before[CARRIED_START], slot[SLOT_NODE], length),
                   slots->point);

    Expr *points = drafting->results, *sums = points + size;
    to_slots(drafting, drafting->flow->rates, size + 1, sums);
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
static void draft_tally(const Drafting *drafting, const Statistic *statistic, const Expr *start,
                        Expr *end)
{
    Graph *graph = drafting->graph;
    Expr value = drafting->flow->columns[statistic->column], length = step_length(drafting);
    value = statistic->kind == STATISTIC_MIN   ? expr_neg(graph, value)
            : statistic->kind == STATISTIC_RMS ? expr_mul(graph, value, value)
                                               : value;
    Expr slope = in_slots(drafting, flow_slope(drafting->flow, value));
    end[TALLY_VALUE] = in_slots(drafting, value);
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

/* An event is where `sense` times the function turns positive. A NaN is neither calm nor distant.
 */
static void draft_watch(const Drafting *drafting, Expr function, Expr sense, Expr *calm,
                        Expr *distant)
{
    Graph *graph = drafting->graph;
    Expr value = in_slots(drafting, function);
    Expr slope = in_slots(drafting, flow_slope(drafting->flow, function));
    Expr ahead =
        add_product(graph, value, slope, expr_constant(graph, REACH * drafting->flow->step));
    require(graph, calm, expr_mul(graph, sense, value), OP_LESS, EXPR_ZERO);
    require(graph, distant, expr_mul(graph, sense, ahead), OP_LESS, EXPR_ZERO);
}

static size_t draft_survey(const Drafting *drafting, const SweepSpec *spec)
{
    Graph *graph = drafting->graph;
    const Flow *flow = drafting->flow;
    const Slots *slots = &drafting->slots;
    const Expr *slot = drafting->slot, *before = slot + slots->before;
    const size_t state = slots->after + slots->carried_state;
    Expr *after = drafting->results, *calm = &after[slots->carried_state];
    read_flow_from(drafting, before[CARRIED_END], state);
    after[CARRIED_START] = before[CARRIED_END];
    after[CARRIED_COUNT] = expr_add(graph, before[CARRIED_COUNT], EXPR_ONE);
    after[CARRIED_END] = scale(graph, flow->step, after[CARRIED_COUNT]);
    after[CARRIED_DISTANT] = EXPR_ONE;

    Expr sum = EXPR_ZERO; /* is finite only if all its terms are */
    for (size_t i = 0; i < flow->size; i++)
        sum = expr_add(graph, sum, slot[state + i]);
    for (size_t i = 0; i < spec->statistic_count; i++) {
        size_t at = CARRIED_TALLY + i * TALLY_SIZE;
        draft_tally(drafting, &spec->statistics[i], before + at, after + at);
        sum = expr_add(graph, sum, after[at + TALLY_VALUE]);
    }
    *calm = expr_binary(graph, OP_AND, before[CARRIED_DISTANT], is_finite(graph, sum));
    require(graph, calm, EXPR_ZERO, OP_LESS, slot[SLOT_PIVOT]);
    require(graph, calm, before[CARRIED_END], OP_LESS, slot[SLOT_ALARM]);
    if (flow->until)
        draft_watch(drafting, flow->margin, EXPR_ONE, calm, &after[CARRIED_DISTANT]);
    if (flow->section)
        draft_watch(drafting, flow->section, slot[SLOT_SENSE], calm, &after[CARRIED_DISTANT]);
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

static LaneKernel *build(const Drafting *drafting, size_t result_count, Error *error)
{
    KernelSpec spec = {drafting->graph, drafting->slot, drafting->slots.count, drafting->results,
                       result_count};
    return graph_check(drafting->graph, error) ? lane_kernel_build(&spec, error) : NULL;
}

bool step_kernels_build(StepKernels *kernels, const SweepSpec *spec, const Flow *flow, Error *error)
{
    Arena arena = {0};
    *kernels = (StepKernels){.slots = lay_out(spec, flow)};
    const size_t count = kernels->slots.count;
    Drafting drafting = {flow,
                         flow->system->graph,
                         kernels->slots,
                         .slot = ARENA_NEW(&arena, Expr, count),
                         .meanings = ARENA_NEW(&arena, Expr, flow->argument_count),
                         .results = ARENA_NEW(&arena, Expr, count)};
    for (size_t i = 0; !arena.failed && i < count; i++)
        drafting.slot[i] = expr_symbol(drafting.graph, SYMBOL_AUXILIARY, i);
    bool built = (!arena.failed || error_no_memory(error)) &&
                 (kernels->stage = build(&drafting, draft_stage(&drafting), error)) &&
                 (kernels->survey = build(&drafting, draft_survey(&drafting, spec), error));
    arena_free(&arena);
    return built;
}

void step_kernels_free(StepKernels *kernels)
{
    lane_kernel_destroy(kernels->stage);
    lane_kernel_destroy(kernels->survey);
}
