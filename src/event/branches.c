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
 * many tries. A switch between two ends that differ is still found. */
enum { SEARCH_BUDGET = 400 };

struct Switches {
    Program program; /* its results are the switching operations */
    Interval *slots;
    const uint32_t *uses;
    bool reads_state, can_jump;
    size_t size, held_count;
    double *state;
    double *branches; /* at the time from which the search starts */
};

typedef struct {
    Switches *switches;
    Stepper *stepper;
    int budget;
    BranchChange *found;
} Search;

bool op_is_piecewise(Op op)
{
    return op >= OP_ABS && op <= OP_LESS_EQUAL;
}

static bool op_flips(Op op)
{
    return op == OP_SIGN || op == OP_LESS || op == OP_LESS_EQUAL;
}

static bool op_jumps(Op op)
{
    return op_flips(op) || op == OP_FLOOR || op == OP_MOD || op == OP_WRAP;
}

static bool is_sharp(const Graph *graph, Node node)
{
    double exponent;
    if (node.op == OP_POW)
        return !expr_is_constant(graph, node.operand[1], &exponent) ||
               fabs(exponent) >= SHARP_EXPONENT;
    return node.op == OP_EXP || node.op == OP_TANH || node.op == OP_COSH;
}

typedef enum { VARIES_WITH_TIME = 1, VARIES_WITH_STATE = 2 } Variation;

static size_t list_switches(const Problem *problem, SwitchSet set, const bool *reached,
                            unsigned char *variation, Expr *list)
{
    variation[problem->time] = VARIES_WITH_TIME;
    for (size_t i = 0; i < problem->size; i++)
        variation[problem->state[i]] = VARIES_WITH_STATE;
    size_t count = 0;
    for (Expr expr = 0; expr < graph_size(problem->graph); expr++) {
        if (!reached[expr])
            continue;
        const Node node = graph_node(problem->graph, expr);
        for (size_t i = 0; i < op_arity(node.op); i++)
            variation[expr] |= variation[node.operand[i]];
        if (!variation[expr] || !(op_is_piecewise(node.op) || is_sharp(problem->graph, node)))
            continue;
        const bool timed_jump = op_is_piecewise(node.op) && variation[expr] == VARIES_WITH_TIME;
        if (timed_jump == (set == SWITCHES_TIMED_JUMPS))
            list[count++] = expr;
    }
    return count;
}

static const Operation *switch_at(const Switches *switches, size_t index)
{
    const Program *program = &switches->program;
    return &program->operations[program->results[index] - program_slot(program, 0)];
}

static bool build_program(Switches **built, const Problem *problem, const KernelSpec *spec,
                          Arena *arena, Error *error)
{
    Switches *switches = ARENA_NEW(arena, Switches, 1);
    if (!switches)
        return error_no_memory(error);
    if (!program_build(&switches->program, spec, arena, error))
        return false;
    switches->size = problem->size;
    switches->held_count = problem->held_count;
    switches->slots = ARENA_NEW(arena, Interval, program_slot_count(&switches->program));
    switches->uses = program_count_uses(&switches->program, arena);
    switches->state = ARENA_NEW(arena, double, problem->size);
    switches->branches = ARENA_NEW(arena, double, spec->result_count);
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = 0; i < problem->size; i++)
        switches->reads_state |= switches->uses[1 + i] > 0;
    for (size_t i = 0; i < spec->result_count; i++)
        switches->can_jump |= op_jumps(switch_at(switches, i)->op);
    *built = switches;
    return true;
}

bool switches_build(Switches **switches, const Problem *problem, SwitchSet set, Arena *arena,
                    Error *error)
{
    Arena scratch = {0};
    bool *reached = ARENA_NEW(&scratch, bool, graph_size(problem->graph));
    unsigned char *variation = ARENA_NEW(&scratch, unsigned char, graph_size(problem->graph));
    Expr *list = ARENA_NEW(&scratch, Expr, graph_size(problem->graph));
    KernelSpec spec = {problem->graph, problem_arguments(problem, &scratch),
                       problem_argument_count(problem), list, 0};
    bool built = !scratch.failed || error_no_memory(error);
    if (built) {
        expr_mark_reachable(problem->graph, problem->rates, problem->size, reached);
        spec.result_count = list_switches(problem, set, reached, variation, list);
    }
    *switches = NULL;
    if (spec.result_count)
        built = build_program(switches, problem, &spec, arena, error);
    arena_free(&scratch);
    return built;
}

bool switches_can_jump(const Switches *switches)
{
    return switches && switches->can_jump;
}

static double band_of(double exponent)
{
    const double band = round(exponent / BAND_WIDTH);
    return fabs(band) > OUTERMOST_BAND ? copysign(OUTERMOST_BAND, band) : band;
}

/* A number for the branch that is taken. It is monotonic in each of `a`, `b` and `value`. */
static double branch_of(Op op, double a, double b, double value)
{
    switch (op) {
    case OP_ABS:
        return op_evaluate(OP_SIGN, a, 0, 0);
    case OP_MIN:
        return a < b;
    case OP_MAX:
        return b < a;
    case OP_MOD:
        return round((a - op_evaluate(op, a, b, 0)) / b);
    case OP_WRAP:
        return round((a - op_evaluate(op, a, b, 0)) / (2 * NUMBER_PI));
    case OP_POW:
        return band_of(log(fabs(value)));
    default:
        return op_is_piecewise(op) ? value : band_of(a);
    }
}

/* Where an operation is undefined its value is unused, or error control will notice. */
static bool branches_differ(double a, double b)
{
    return a < b || a > b;
}

static double branch_at_corner(const Switches *switches, size_t index, bool high_a, bool high_b)
{
    const Operation *operation = switch_at(switches, index);
    const Interval a = switches->slots[operation->operand[0]];
    const Interval b = switches->slots[operation->operand[1]];
    const Interval value = switches->slots[switches->program.results[index]];
    return branch_of(operation->op, high_a ? a.high : a.low, high_b ? b.high : b.low,
                     high_a ? value.high : value.low);
}

/* Whether the slots, as last evaluated, allow a branch other than the starting one. */
static bool branch_may_differ(const Switches *switches, size_t index)
{
    for (int corner = 0; corner < 4; corner++)
        if (branches_differ(branch_at_corner(switches, index, corner & 1, corner & 2),
                            switches->branches[index]))
            return true;
    return false;
}

static bool any_may_differ(const Switches *switches)
{
    for (size_t i = 0; i < switches->program.result_count; i++)
        if (branch_may_differ(switches, i))
            return true;
    return false;
}

/* Bounds a polynomial, given its values at both ends of [from, to] and bounds on its slope. */
static Interval bound_polynomial(StepPolynomial polynomial, size_t index, double from, double to,
                                 double first, double last)
{
    Interval slope = {0, 0};
    for (size_t k = polynomial.degree; k > 0; k--) {
        const double term = (double)k * polynomial.coefficients[k * polynomial.stride + index];
        slope.low = slope.low * (slope.low < 0 ? to : from) + term;
        slope.high = slope.high * (slope.high < 0 ? from : to) + term;
    }
    const double turning = slope.low < 0 && slope.high > 0 ? fmin(-slope.low, slope.high) : 0;
    const double margin = turning * (to - from);
    return (Interval){fmin(first, last) - margin, fmax(first, last) + margin};
}

static void bound_state(const Search *search, double from, double to)
{
    Switches *switches = search->switches;
    Interval *bounds = switches->slots + 1;
    stepper_interpolate(search->stepper, from, switches->state);
    for (size_t i = 0; i < switches->size; i++)
        bounds[i] = (Interval){switches->state[i], switches->state[i]};
    if (from == to)
        return;
    stepper_interpolate(search->stepper, to, switches->state);
    const StepPolynomial polynomial = stepper_polynomial(search->stepper);
    const double start = stepper_start_time(search->stepper);
    const double h = stepper_time(search->stepper) - start;
    for (size_t i = 0; i < switches->size; i++)
        if (switches->uses[1 + i])
            bounds[i] = bound_polynomial(polynomial, i, (from - start) / h, (to - start) / h,
                                         bounds[i].low, switches->state[i]);
}

static void evaluate_over(const Search *search, double from, double to)
{
    Switches *switches = search->switches;
    switches->slots[0] = (Interval){from, to};
    if (switches->reads_state)
        bound_state(search, from, to);
    interval_run(&switches->program, switches->slots);
}

static bool differs_over(const Search *search, double from, double to)
{
    evaluate_over(search, from, to);
    return any_may_differ(search->switches);
}

/* The branches at `from` are the starting ones. The depth is at most the bits of a time. */
static bool search_between(Search *search, double from, double to)
{
    const double middle = from + (to - from) / 2;
    const bool finest = middle <= from || middle >= to || to - from <= SWITCH_RESOLUTION;
    const bool ends_only = finest || search->budget-- <= 0;
    if (!differs_over(search, ends_only ? to : from, to))
        return false;
    if (!finest)
        return search_between(search, from, middle) || search_between(search, middle, to);
    const Switches *switches = search->switches;
    *search->found = (BranchChange){from, to, false};
    for (size_t i = 0; i < switches->program.result_count; i++)
        if (op_flips(switch_at(switches, i)->op) && branch_may_differ(switches, i))
            search->found->flips = true;
    return true;
}

bool switches_find(Switches *switches, Stepper *stepper, double from, double to,
                   BranchChange *found)
{
    Search search = {switches, stepper, SEARCH_BUDGET, found};
    const double *held = stepper_held(stepper);
    for (size_t i = 0; i < switches->held_count; i++)
        switches->slots[1 + switches->size + i] = (Interval){held[i], held[i]};
    evaluate_over(&search, from, from);
    for (size_t i = 0; i < switches->program.result_count; i++)
        switches->branches[i] = branch_at_corner(switches, i, false, false);
    return search_between(&search, from, to);
}
