#include "ode/event_functions.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "expr/calculus.h"

/* A value such as y has no rounding error at y = 0, yet a switch needs room to make progress. */
static const double LEAST_SLACK = 1e-15;

/* The operand of a symbol is the number of its argument. */
typedef struct {
    Op op;
    size_t operand[3];
} Instruction;

typedef struct {
    double value, error;
} Rounded;

struct EventFunctions {
    Arena arena;
    Instruction *code;
    Rounded *numbers; /* for each instruction */
    Bound *bounds;
    size_t length;
    size_t *results;
    EventValue *result_values;
    Bound *result_bounds;
    size_t count;
};

/* `places` maps the nodes that are translated so far to their instructions. */
static bool translate(EventFunctions *functions, const KernelSpec *spec, Expr expr, size_t *places)
{
    const Node node = graph_node(spec->graph, expr);
    const size_t place = places[expr] = functions->length++;
    Instruction *instruction = &functions->code[place];
    instruction->op = node.op;
    if (node.op == OP_SYMBOL) {
        size_t *argument = &instruction->operand[0];
        while (*argument < spec->argument_count && spec->arguments[*argument] != expr)
            ++*argument;
        return *argument < spec->argument_count;
    }
    if (node.op == OP_CONSTANT) {
        functions->numbers[place].value = node.value;
        functions->bounds[place] = bound_constant(node.value);
        return true;
    }
    for (size_t i = 0; i < op_arity(node.op); i++)
        instruction->operand[i] = places[node.operand[i]];
    return true;
}

static bool compile(EventFunctions *functions, const KernelSpec *spec, Arena *scratch, Error *error)
{
    const size_t nodes = graph_size(spec->graph), count = spec->result_count;
    bool *reached = ARENA_NEW(scratch, bool, nodes);
    size_t *places = ARENA_NEW(scratch, size_t, nodes), length = 0;
    if (scratch->failed)
        return error_no_memory(error);
    expr_mark_reachable(spec->graph, spec->results, count, reached);
    for (size_t i = EXPR_ZERO; i < nodes; i++)
        length += reached[i];

    Arena *arena = &functions->arena;
    functions->code = ARENA_NEW(arena, Instruction, length);
    functions->numbers = ARENA_NEW(arena, Rounded, length);
    functions->bounds = ARENA_NEW(arena, Bound, length);
    functions->results = ARENA_NEW(arena, size_t, count);
    functions->result_values = ARENA_NEW(arena, EventValue, count);
    functions->result_bounds = ARENA_NEW(arena, Bound, count);
    functions->count = count;
    if (arena->failed)
        return error_no_memory(error);
    for (Expr expr = EXPR_ZERO; expr < nodes; expr++)
        if (reached[expr] && !translate(functions, spec, expr, places))
            return error_set(error, ERROR_INPUT, "an event uses a value that is not known there");
    for (size_t i = 0; i < count; i++)
        functions->results[i] = places[spec->results[i]];
    return true;
}

EventFunctions *event_functions_create(const KernelSpec *spec, Error *error)
{
    EventFunctions *functions = calloc(1, sizeof *functions);
    Arena scratch = {0};
    const bool compiled =
        functions ? compile(functions, spec, &scratch, error) : error_no_memory(error);
    arena_free(&scratch);
    if (compiled)
        return functions;
    event_functions_destroy(functions);
    return NULL;
}

void event_functions_destroy(EventFunctions *functions)
{
    if (functions)
        arena_free(&functions->arena);
    free(functions);
}

size_t event_functions_count(const EventFunctions *functions)
{
    return functions->count;
}

/* How the operands' errors carry into the value, to first order. */
static double carried_error(Op op, double value, Rounded a, Rounded b, Rounded c)
{
    switch (op) {
    case OP_DIV:
        return (a.error + fabs(value) * b.error) / fabs(b.value);
    case OP_POW:
        return fabs(value) * (fabs(b.value / a.value) * a.error + b.error);
    case OP_TAN:
        return (1 + value * value) * a.error;
    case OP_ASIN:
    case OP_ACOS:
        return a.error / sqrt(1 - a.value * a.value + a.error);
    case OP_ATAN2:
        return (a.error + b.error) / (fabs(a.value) + fabs(b.value));
    case OP_SINH:
        return (1 + fabs(value)) * a.error;
    case OP_COSH:
    case OP_EXP:
        return value * a.error;
    case OP_LOG:
        return a.error / a.value;
    case OP_SQRT:
        return a.error / (2 * value + sqrt(a.error));
    case OP_MIN:
    case OP_MAX:
        return value == a.value ? a.error : b.error;
    case OP_IF:
        return a.value != 0 ? b.error : c.error;
    case OP_SIGN:
    case OP_FLOOR:
    case OP_LESS:
    case OP_LESS_EQUAL:
    case OP_AND:
    case OP_OR:
        return 0;
    default:
        return a.error;
    }
}

static Rounded rounded(double value, double carried)
{
    return (Rounded){value, carried + DBL_EPSILON * fabs(value)};
}

/* A running error analysis (Higham, Accuracy and Stability of Numerical Algorithms, 3.3). */
static Rounded apply(const Instruction *instruction, const Rounded *numbers)
{
    const Rounded a = numbers[instruction->operand[0]], b = numbers[instruction->operand[1]];
    switch (instruction->op) {
    case OP_ADD:
        return rounded(a.value + b.value, a.error + b.error);
    case OP_SUB:
        return rounded(a.value - b.value, a.error + b.error);
    case OP_MUL:
        return rounded(a.value * b.value, fabs(a.value) * b.error + fabs(b.value) * a.error);
    case OP_NEG:
        return (Rounded){-a.value, a.error};
    default: {
        const Rounded c = numbers[instruction->operand[2]];
        const double value = op_evaluate(instruction->op, a.value, b.value, c.value);
        const double carried = carried_error(instruction->op, value, a, b, c);
        return rounded(value, isfinite(carried) ? carried : 0);
    }
    }
}

/* The symbols' numbers are already in place. */
static const EventValue *evaluate(EventFunctions *functions)
{
    for (size_t i = 0; i < functions->length; i++) {
        const Instruction *instruction = &functions->code[i];
        if (instruction->op != OP_SYMBOL && instruction->op != OP_CONSTANT)
            functions->numbers[i] = apply(instruction, functions->numbers);
    }
    for (size_t i = 0; i < functions->count; i++) {
        const Rounded result = functions->numbers[functions->results[i]];
        const double error = isfinite(result.error) ? result.error : 0;
        functions->result_values[i] = (EventValue){result.value, 2 * error + LEAST_SLACK};
    }
    return functions->result_values;
}

const EventValue *event_values(EventFunctions *functions, const double *arguments)
{
    for (size_t i = 0; i < functions->length; i++)
        if (functions->code[i].op == OP_SYMBOL)
            functions->numbers[i] = rounded(arguments[functions->code[i].operand[0]], 0);
    return evaluate(functions);
}

double event_step_time(const EventStep *step, double s)
{
    return s < 1 ? fmin(step->start + s * (step->end - step->start), step->end) : step->end;
}

static Rounded horner(const StepPolynomial *polynomial, size_t index, double s)
{
    double value = 0, size = 0;
    for (size_t k = polynomial->degree + 1; k-- > 0;) {
        const double coefficient = polynomial->coefficients[k * polynomial->stride + index];
        value = value * s + coefficient;
        size = size * s + fabs(coefficient);
    }
    return (Rounded){value, DBL_EPSILON * size};
}

void event_step_state(const EventStep *step, double s, double *state)
{
    for (size_t i = 0; i < step->size; i++)
        state[i] = horner(&step->polynomial, i, s).value;
}

static Rounded argument_at(const EventStep *step, size_t argument, double s)
{
    if (argument == 0)
        return rounded(event_step_time(step, s), 0);
    if (argument <= step->size)
        return horner(&step->polynomial, argument - 1, s);
    return rounded(step->held[argument - 1 - step->size], 0);
}

const EventValue *event_values_in_step(EventFunctions *functions, const EventStep *step, double s)
{
    for (size_t i = 0; i < functions->length; i++)
        if (functions->code[i].op == OP_SYMBOL)
            functions->numbers[i] = argument_at(step, functions->code[i].operand[0], s);
    return evaluate(functions);
}

static Bound argument_over(const EventStep *step, size_t argument, double centre, double radius)
{
    const StepPolynomial *polynomial = &step->polynomial;
    if (argument == 0)
        return bound_polynomial((const double[]){step->start, step->end - step->start}, 1, 1,
                                centre, radius);
    if (argument <= step->size)
        return bound_polynomial(polynomial->coefficients + argument - 1, polynomial->degree,
                                polynomial->stride, centre, radius);
    return bound_constant(step->held[argument - 1 - step->size]);
}

const Bound *event_bounds(EventFunctions *functions, const EventStep *step, double from, double to)
{
    Bound *bounds = functions->bounds;
    for (size_t i = 0; i < functions->length; i++) {
        const Op op = functions->code[i].op;
        const size_t *operand = functions->code[i].operand;
        if (op == OP_SYMBOL)
            bounds[i] = argument_over(step, operand[0], (from + to) / 2, (to - from) / 2);
        else if (op != OP_CONSTANT)
            bounds[i] =
                bound_apply(op, &bounds[operand[0]], &bounds[operand[1]], &bounds[operand[2]]);
    }
    for (size_t i = 0; i < functions->count; i++)
        functions->result_bounds[i] = bounds[functions->results[i]];
    return functions->result_bounds;
}
