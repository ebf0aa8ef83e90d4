#include "event/branches.h"

#include <math.h>

#include "base/number.h"
#include "expr/calculus.h"
#include "kernel/interval.h"

/* exp(-40) is lost in rounding. A step may cross from one band of the argument to the next. */
#define BAND_WIDTH 8.0
#define OUTERMOST_BAND 5.0
/* A power this high makes a pulse of a sine. */
#define SHARP_EXPONENT 32.0

/* Bounds that stay too wide, as for a - b where the two move together, are given up on after this
 * many tries. A change between two ends that differ is still found. */
enum { SEARCH_BUDGET = 400 };

struct Branches {
    Program program; /* its results are the operations that have branches */
    Interval *slots;
    const uint32_t *uses;
    bool reads_state, can_jump;
    size_t size;
    double *state;

    /* Of the present search. */
    double *first; /* the branches at its start */
    const EventStep *step;
    int budget;
};

static bool is_sharp(const Graph *graph, Node node)
{
    double exponent;
    if (node.op == OP_POW)
        return !expr_is_constant(graph, node.operand[1], &exponent) ||
               fabs(exponent) >= SHARP_EXPONENT;
    return op_traits[node.op].is_steep;
}

typedef enum { VARIES_WITH_TIME = 1, VARIES_WITH_STATE = 2 } Variation;

static size_t list_operations(const KernelSpec *rates, BranchSet set, const bool *reached,
                              unsigned char *variation, Expr *list)
{
    for (size_t i = 0; i <= rates->result_count; i++)
        variation[rates->arguments[i]] = i == 0 ? VARIES_WITH_TIME : VARIES_WITH_STATE;
    size_t count = 0;
    for (Expr expr = 0; expr < graph_size(rates->graph); expr++) {
        if (!reached[expr])
            continue;
        const Node node = graph_node(rates->graph, expr);
        for (size_t i = 0; i < op_arity(node.op); i++)
            variation[expr] |= variation[node.operand[i]];
        if (!variation[expr] || !(op_has_branches(node.op) || is_sharp(rates->graph, node)))
            continue;
        const bool timed_jump = op_has_branches(node.op) && variation[expr] == VARIES_WITH_TIME;
        if (timed_jump == (set == BRANCHES_TIMED))
            list[count++] = expr;
    }
    return count;
}

static const Operation *operation_at(const Branches *branches, size_t index)
{
    const Program *program = &branches->program;
    return &program->operations[program->results[index] - program_slot(program, 0)];
}

static bool compile(Branches **built, const KernelSpec *spec, size_t size, Arena *arena,
                    Error *error)
{
    Branches *branches = ARENA_NEW(arena, Branches, 1);
    if (!branches)
        return error_no_memory(error);
    if (!program_build(&branches->program, spec, arena, error))
        return false;
    branches->size = size;
    branches->slots = ARENA_NEW(arena, Interval, program_slot_count(&branches->program));
    branches->uses = program_count_uses(&branches->program, arena);
    branches->state = ARENA_NEW(arena, double, size);
    branches->first = ARENA_NEW(arena, double, spec->result_count);
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = 0; i < size; i++)
        branches->reads_state |= branches->uses[1 + i] > 0;
    for (size_t i = 0; i < spec->result_count; i++)
        branches->can_jump |= op_traits[operation_at(branches, i)->op].piecewise >= PIECEWISE_JUMP;
    *built = branches;
    return true;
}

bool branches_build(Branches **branches, const KernelSpec *rates, BranchSet set, Arena *arena,
                    Error *error)
{
    Arena scratch = {0};
    bool *reached = ARENA_NEW(&scratch, bool, graph_size(rates->graph));
    unsigned char *variation = ARENA_NEW(&scratch, unsigned char, graph_size(rates->graph));
    Expr *list = ARENA_NEW(&scratch, Expr, graph_size(rates->graph));
    KernelSpec spec = {rates->graph, rates->arguments, rates->argument_count, list, 0};
    bool built = !scratch.failed || error_no_memory(error);
    if (built) {
        expr_mark_reachable(rates->graph, rates->results, rates->result_count, reached);
        spec.result_count = list_operations(rates, set, reached, variation, list);
    }
    *branches = NULL;
    if (spec.result_count)
        built = compile(branches, &spec, rates->result_count, arena, error);
    arena_free(&scratch);
    return built;
}

bool branches_can_jump(const Branches *branches)
{
    return branches && branches->can_jump;
}

bool branches_read_state(const Branches *branches)
{
    return branches->reads_state;
}

static double band_of(double exponent)
{
    const double band = round(exponent / BAND_WIDTH);
    return fabs(band) > OUTERMOST_BAND ? copysign(OUTERMOST_BAND, band) : band;
}

/* A number for the branch that is taken. It is monotonic in each of `a`, `b` and `value`. */
static double branch_of(Op op, double a, double b, double value)
{
    if (!op_has_branches(op))
        return band_of(op == OP_POW ? log(fabs(value)) : a);
    if (op_traits[op].piecewise == PIECEWISE_STEP)
        return value;
    if (op_traits[op].piecewise == PIECEWISE_JUMP)
        return round((a - op_evaluate(op, a, b, 0)) / (op == OP_MOD ? b : 2 * NUMBER_PI));
    return op == OP_MIN ? a < b : op == OP_MAX ? b < a : op_evaluate(OP_SIGN, a, 0, 0);
}

static double branch_at_corner(const Branches *branches, size_t index, bool high_a, bool high_b)
{
    const Operation *operation = operation_at(branches, index);
    const Interval a = branches->slots[operation->operand[0]];
    const Interval b = branches->slots[operation->operand[1]];
    const Interval value = branches->slots[branches->program.results[index]];
    return branch_of(operation->op, high_a ? a.high : a.low, high_b ? b.high : b.low,
                     high_a ? value.high : value.low);
}

/* Whether the slots, as last evaluated, allow a branch other than the first. Where an operation is
 * undefined its value is unused, or error control will notice. */
static bool may_differ(const Branches *branches, size_t index)
{
    for (int corner = 0; corner < 4; corner++)
        if (islessgreater(branch_at_corner(branches, index, corner & 1, corner & 2),
                          branches->first[index]))
            return true;
    return false;
}

/* Encloses an entry of the state, given its values at the fractions `from` and `to`. */
static Interval enclose(const EventStep *step, size_t index, double from, double to, double first,
                        double last)
{
    Interval slope = {0, 0};
    for (size_t k = step->degree; k > 0; k--) {
        const double term = (double)k * step->coefficients[k * step->size + index];
        slope.low = slope.low * (slope.low < 0 ? to : from) + term;
        slope.high = slope.high * (slope.high < 0 ? from : to) + term;
    }
    const double turning = slope.low < 0 && slope.high > 0 ? fmin(-slope.low, slope.high) : 0;
    const double margin = turning * (to - from);
    return (Interval){fmin(first, last) - margin, fmax(first, last) + margin};
}

static void enclose_state(const Branches *branches, double from, double to)
{
    const EventStep *step = branches->step;
    Interval *bounds = branches->slots + 1;
    event_step_interpolate(step, from, branches->state);
    for (size_t i = 0; i < step->size; i++)
        bounds[i] = (Interval){branches->state[i], branches->state[i]};
    if (from == to)
        return;
    event_step_interpolate(step, to, branches->state);
    const double h = step->end - step->start;
    for (size_t i = 0; i < step->size; i++)
        if (branches->uses[1 + i])
            bounds[i] = enclose(step, i, (from - step->start) / h, (to - step->start) / h,
                                bounds[i].low, branches->state[i]);
}

static void evaluate_over(const Branches *branches, double from, double to)
{
    branches->slots[0] = (Interval){from, to};
    if (branches->reads_state)
        enclose_state(branches, from, to);
    interval_run(&branches->program, branches->slots);
}

/* The branches at `from` are the first ones. The depth is at most the bits of a time. */
static bool bisect(Branches *branches, double from, double to, BranchChange *found)
{
    const double middle = from + (to - from) / 2;
    const bool finest = middle <= from || middle >= to || to - from <= BRANCH_RESOLUTION;
    const bool ends_only = finest || branches->budget-- <= 0;
    evaluate_over(branches, ends_only ? to : from, to);
    bool differs = false, flips = false;
    for (size_t i = 0; i < branches->program.result_count; i++) {
        if (!may_differ(branches, i))
            continue;
        if (!finest)
            return bisect(branches, from, middle, found) || bisect(branches, middle, to, found);
        const Op op = operation_at(branches, i)->op;
        differs = true;
        flips |= op_traits[op].piecewise == PIECEWISE_STEP && op != OP_FLOOR;
    }
    *found = (BranchChange){from, to, flips};
    return differs;
}

bool branches_find(Branches *branches, const EventStep *step, double from, double to,
                   BranchChange *found)
{
    branches->step = step;
    branches->budget = SEARCH_BUDGET;
    for (size_t i = 0; 1 + branches->size + i < branches->program.argument_count; i++)
        branches->slots[1 + branches->size + i] = (Interval){step->held[i], step->held[i]};
    evaluate_over(branches, from, from);
    for (size_t i = 0; i < branches->program.result_count; i++)
        branches->first[i] = branch_at_corner(branches, i, false, false);
    return bisect(branches, from, to, found);
}
