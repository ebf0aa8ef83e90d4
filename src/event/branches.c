#include "event/branches.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "event/discontinuity.h"
#include "event/search.h"
#include "expr/calculus.h"

/* exp(-40) is lost in rounding, so beyond it there is one band only. */
#define BAND_WIDTH 8.0
#define OUTERMOST_BAND 5.0
/* A power this high makes a pulse of a sine. */
#define SHARP_EXPONENT 32.0
/* An open end of a range. Sums of a few stay finite. */
#define UNBOUNDED (DBL_MAX / 64)

/* How the number of a branch divides up the values of its selector. */
typedef enum {
    RANGE_BELOW_ZERO, /* 1 if it is negative, and otherwise 0 */
    RANGE_SIGN,
    RANGE_WHOLE, /* its floor */
    RANGE_BAND,
    RANGE_LOG_BAND
} RangeKind;

typedef struct {
    RangeKind kind;
    bool flips;
    double number; /* of the branch in hand; NaN where it is undefined, as in an unused arm */
} Branch;

enum { READ_SELECTOR, READ_NUMBER, READ_COUNT };
enum { RANGE_LOW, RANGE_HIGH, RANGE_IS_DEFINED, RANGE_SIZE };

struct Branches {
    Arena arena;
    Branch *list;
    size_t count, argument_count;
    bool reads_state, can_jump;
    EventFunctions *readings, *guards;
    double *values; /* the arguments, and then each branch's range */
    EventStep step;
    EventSearch search;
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

/* Gives the continuous quantity that selects an operation's branch, and the branch's number. */
static RangeKind read_operation(Graph *graph, Expr expr, Expr *reading)
{
    const Node node = graph_node(graph, expr);
    const Expr a = node.operand[0], b = node.operand[1];
    reading[READ_SELECTOR] = a;
    reading[READ_NUMBER] = expr;
    if (node.op == OP_POW) {
        reading[READ_SELECTOR] = expr_unary(graph, OP_ABS, expr);
        return RANGE_LOG_BAND;
    }
    if (!op_has_branches(node.op))
        return RANGE_BAND;
    if (node.op == OP_MOD || node.op == OP_WRAP) {
        reading[READ_SELECTOR] = expr_add(graph, expr_div(graph, a, remainder_period(graph, expr)),
                                          expr_constant(graph, node.op == OP_MOD ? 0 : 0.5));
        reading[READ_NUMBER] = remainder_whole_periods(graph, expr);
    }
    if (node.op == OP_MOD || node.op == OP_WRAP || node.op == OP_FLOOR)
        return RANGE_WHOLE;
    if (op_arity(node.op) == 1) {
        reading[READ_NUMBER] = expr_unary(graph, OP_SIGN, a);
        return RANGE_SIGN;
    }
    reading[READ_SELECTOR] = node.op == OP_MAX ? expr_sub(graph, b, a) : expr_sub(graph, a, b);
    if (!op_is_condition(node.op))
        reading[READ_NUMBER] = expr_binary(graph, OP_LESS, reading[READ_SELECTOR], EXPR_ZERO);
    return RANGE_BELOW_ZERO;
}

static bool compile(Branches *branches, Graph *graph, const KernelSpec *rates, const Expr *list,
                    Error *error)
{
    Arena *arena = &branches->arena;
    const size_t count = branches->count, given = rates->argument_count;
    const size_t total = given + RANGE_SIZE * count;
    Expr *arguments = ARENA_NEW(arena, Expr, total);
    Expr *readings = ARENA_NEW(arena, Expr, count * READ_COUNT);
    Expr *guards = ARENA_NEW(arena, Expr, count * 2);
    branches->list = ARENA_NEW(arena, Branch, count);
    branches->values = ARENA_NEW(arena, double, total);
    if (arena->failed)
        return error_no_memory(error);
    memcpy(arguments, rates->arguments, given * sizeof *arguments);
    if (!event_new_symbols(graph, total - given, arguments + given, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const Op op = graph_node(graph, list[i]).op;
        const Expr *range = arguments + given + RANGE_SIZE * i;
        branches->list[i].kind = read_operation(graph, list[i], readings + READ_COUNT * i);
        branches->list[i].flips = op_traits[op].piecewise == PIECEWISE_STEP && op != OP_FLOOR;
        branches->can_jump |= op_traits[op].piecewise >= PIECEWISE_JUMP;
        const Expr selector = readings[READ_COUNT * i + READ_SELECTOR];
        guards[2 * i] = expr_sub(graph, selector, range[RANGE_LOW]);
        guards[2 * i + 1] = expr_sub(graph, range[RANGE_HIGH], selector);
        for (size_t k = 2 * i; k < 2 * i + 2; k++)
            guards[k] = expr_if(graph, range[RANGE_IS_DEFINED], guards[k], EXPR_ONE);
    }
    const KernelSpec of_readings = {graph, arguments, given, readings, count * READ_COUNT};
    branches->readings = event_functions_create(&of_readings, error);
    if (branches->readings)
        branches->guards = event_functions_create_unitless(
            &(KernelSpec){graph, arguments, total, guards, 2 * count}, error);
    return branches->guards != NULL;
}

static Branches *create(const KernelSpec *rates, const Expr *list, size_t count, Error *error)
{
    Branches *branches = calloc(1, sizeof *branches);
    Graph *graph = graph_fork(rates->graph);
    if (branches)
        *branches = (Branches){.count = count, .argument_count = rates->argument_count};
    const bool built =
        branches && graph ? compile(branches, graph, rates, list, error) : error_no_memory(error);
    graph_destroy(graph);
    if (built)
        return branches;
    branches_destroy(branches);
    return NULL;
}

bool branches_build(Branches **branches, const KernelSpec *rates, BranchSet set, Error *error)
{
    Arena scratch = {0};
    bool *reached = ARENA_NEW(&scratch, bool, graph_size(rates->graph));
    unsigned char *variation = ARENA_NEW(&scratch, unsigned char, graph_size(rates->graph));
    Expr *list = ARENA_NEW(&scratch, Expr, graph_size(rates->graph));
    size_t count = 0;
    const bool listed = !scratch.failed || error_no_memory(error);
    if (listed) {
        expr_mark_reachable(rates->graph, rates->results, rates->result_count, reached);
        count = list_operations(rates, set, reached, variation, list);
    }
    *branches = count ? create(rates, list, count, error) : NULL;
    for (size_t i = 0; *branches && i < count; i++)
        (*branches)->reads_state |= (variation[list[i]] & VARIES_WITH_STATE) != 0;
    arena_free(&scratch);
    return listed && (!count || *branches);
}

void branches_destroy(Branches *branches)
{
    if (!branches)
        return;
    event_functions_destroy(branches->readings);
    event_functions_destroy(branches->guards);
    arena_free(&branches->arena);
    free(branches);
}

bool branches_can_jump(const Branches *branches)
{
    return branches && branches->can_jump;
}

bool branches_read_state(const Branches *branches)
{
    return branches->reads_state;
}

static double number_of(const Branches *branches, const EventValue *readings, size_t index)
{
    const RangeKind kind = branches->list[index].kind;
    const double selector = readings[READ_COUNT * index + READ_SELECTOR].value;
    if (!isfinite(selector))
        return NAN;
    if (kind != RANGE_BAND && kind != RANGE_LOG_BAND)
        return readings[READ_COUNT * index + READ_NUMBER].value;
    const double band = round((kind == RANGE_BAND ? selector : log(selector)) / BAND_WIDTH);
    return fmax(-OUTERMOST_BAND, fmin(band, OUTERMOST_BAND));
}

/* Where a branch ends, on the side that `direction`, 1 or -1, points to. */
static double edge_of(const Branch *branch, double direction)
{
    const double number = branch->number, open = direction * UNBOUNDED;
    if (branch->kind == RANGE_WHOLE)
        return number + (direction > 0);
    if (branch->kind == RANGE_SIGN)
        return number == direction ? open : 0;
    if (branch->kind == RANGE_BELOW_ZERO)
        return (number != 0) == (direction < 0) ? open : 0;
    if (number == direction * OUTERMOST_BAND)
        return open;
    const double edge = (number + direction / 2) * BAND_WIDTH;
    return branch->kind == RANGE_BAND ? edge : exp(edge);
}

/* Takes up the branches at a position. Returns whether any differs from the one that was held. */
static bool take_branches(Branches *branches, BranchChange *at)
{
    const EventValue *readings =
        event_values_in_step(branches->readings, &branches->step, at->position);
    bool changed = false;
    for (size_t i = 0; i < branches->count; i++) {
        Branch *branch = &branches->list[i];
        double *range = branches->values + branches->argument_count + RANGE_SIZE * i;
        const double number = number_of(branches, readings, i);
        if (islessgreater(number, branch->number)) {
            changed = true;
            at->flips |= branch->flips;
            at->is_steep |= branch->kind == RANGE_BAND || branch->kind == RANGE_LOG_BAND;
        }
        branch->number = number;
        range[RANGE_LOW] = edge_of(branch, -1);
        range[RANGE_HIGH] = edge_of(branch, 1);
        range[RANGE_IS_DEFINED] = !isnan(number);
    }
    return changed;
}

void branches_start(Branches *branches, const EventStep *step)
{
    double *held = branches->values + 1 + step->size;
    for (size_t i = 0; 1 + step->size + i < branches->argument_count; i++)
        held[i] = step->held[i];
    branches->step = *step;
    branches->step.held = held;
    branches->search = (EventSearch){0};
    (void)take_branches(branches, &(BranchChange){0});
}

/* A guard may fall by rounding alone, with no change. Ever longer skips keep that from recurring.
 */
bool branches_next(Branches *branches, BranchChange *change)
{
    EventSearch *search = &branches->search;
    double skip = 0;
    while (search->position < 1) {
        event_search_start(search, fmin(search->position + skip, 1));
        while (!event_search_done(search))
            event_search_stretch(search, branches->guards, &branches->step);
        *change = (BranchChange){.position = search->position};
        if (take_branches(branches, change))
            return true;
        skip = fmax(2 * skip, DBL_EPSILON * search->position + DBL_MIN);
    }
    return false;
}

static bool differs_at(Branches *branches, double time)
{
    branches->values[0] = time;
    const EventValue *readings = event_values(branches->readings, branches->values);
    for (size_t i = 0; i < branches->count; i++)
        if (islessgreater(number_of(branches, readings, i), branches->list[i].number))
            return true;
    return false;
}

/* The search has cleared all that lies before the change, and leaves only its last bits open. */
bool branches_first_instant(Branches *branches, double *before, double *after)
{
    BranchChange change;
    if (!branches_next(branches, &change))
        return false;
    *before = branches->step.start;
    *after = event_step_time(&branches->step, change.position);
    (void)take_branches(branches, &(BranchChange){0});
    for (;;) {
        const double middle = *before + (*after - *before) / 2;
        if (middle <= *before || middle >= *after || *after - *before <= MIN_STEP_LENGTH)
            return true;
        *(differs_at(branches, middle) ? after : before) = middle;
    }
}
