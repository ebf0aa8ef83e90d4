#include "event/event_functions.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/rounding.h"

/* A gap such as y has no rounding error at y = 0, yet a switch needs room to make progress. */
static const double MIN_ROUNDING = 1e-15;

/* The arguments and the operations that some results need, in order. */
typedef struct {
    Slot *slots;
    size_t argument_count, count;
} Needs;

struct EventFunctions {
    Arena arena;
    Program program;
    Rounded *numbers; /* for each slot */
    Bound *bounds;
    bool *marks;       /* room to work in, for each slot */
    Needs all, single; /* of every function, and of the function `chosen` */
    size_t chosen;
    bool is_unitless;
    double *floors; /* of each function's rounding */
    EventValue *result_values;
    Bound *result_bounds;
};

bool event_new_symbols(Graph *graph, size_t count, Expr *symbols, Error *error)
{
    const size_t existing = graph_size(graph);
    for (size_t i = 0, index = 0; i < count; index++) {
        symbols[i] = expr_symbol(graph, SYMBOL_AUXILIARY, index);
        if (!graph_check(graph, error))
            return false;
        i += symbols[i] >= existing;
    }
    return true;
}

static void list_needs(const EventFunctions *functions, size_t first, size_t count, Needs *needs)
{
    const Program *program = &functions->program;
    bool *needed = functions->marks;
    memset(needed, 0, program_slot_count(program) * sizeof *needed);
    for (size_t i = first; i < first + count; i++)
        needed[program->results[i]] = true;
    for (size_t i = program->operation_count; i-- > 0;)
        for (size_t k = 0; needed[program_slot(program, i)] && k < 3; k++)
            needed[program->operations[i].operand[k]] = true;
    needs->count = 0;
    for (Slot slot = 0; slot < program->argument_count; slot++)
        if (needed[slot])
            needs->slots[needs->count++] = slot;
    needs->argument_count = needs->count;
    for (size_t i = 0; i < program->operation_count; i++)
        if (needed[program_slot(program, i)])
            needs->slots[needs->count++] = program_slot(program, i);
}

static const Operation *operation_in(const Program *program, Slot slot)
{
    return &program->operations[slot - program_slot(program, 0)];
}

static bool compile(EventFunctions *functions, const KernelSpec *spec, Error *error)
{
    Arena *arena = &functions->arena;
    const Program *program = &functions->program;
    if (!program_build(&functions->program, spec, arena, error))
        return false;
    const size_t slots = program_slot_count(program);
    functions->numbers = ARENA_NEW(arena, Rounded, slots);
    functions->bounds = ARENA_NEW(arena, Bound, slots);
    functions->marks = ARENA_NEW(arena, bool, slots);
    functions->all.slots = ARENA_NEW(arena, Slot, slots);
    functions->single.slots = ARENA_NEW(arena, Slot, slots);
    functions->result_values = ARENA_NEW(arena, EventValue, program->result_count);
    functions->result_bounds = ARENA_NEW(arena, Bound, program->result_count);
    functions->floors = ARENA_NEW(arena, double, program->result_count);
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = 0; i < program->result_count; i++)
        functions->floors[i] = MIN_ROUNDING;
    functions->chosen = program->result_count;
    list_needs(functions, 0, program->result_count, &functions->all);
    for (size_t i = 0; i < program->constant_count; i++) {
        functions->numbers[program->argument_count + i].value = program->constants[i];
        functions->bounds[program->argument_count + i] = bound_constant(program->constants[i]);
    }
    return true;
}

EventFunctions *event_functions_create(const KernelSpec *spec, Error *error)
{
    EventFunctions *functions = calloc(1, sizeof *functions);
    if (functions ? compile(functions, spec, error) : error_no_memory(error))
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

EventFunctions *event_functions_create_unitless(const KernelSpec *spec, Error *error)
{
    EventFunctions *functions = event_functions_create(spec, error);
    if (functions)
        functions->is_unitless = true;
    return functions;
}

void event_functions_set_unit(EventFunctions *functions, size_t index, double unit)
{
    functions->floors[index] = MIN_ROUNDING * unit;
}

size_t event_functions_count(const EventFunctions *functions)
{
    return functions->program.result_count;
}

static Rounded horner(const EventStep *step, size_t index, double s)
{
    double value = 0, size = 0;
    for (size_t k = step->degree + 1; k-- > 0;) {
        const double coefficient = step->coefficients[k * step->size + index];
        value = value * s + coefficient;
        size = size * s + fabs(coefficient);
    }
    return (Rounded){value, DBL_EPSILON * size};
}

/* An entry that starts a step at zero still has the rounding of the motion that brought it there.
 */
static double inherited_rounding(const EventStep *step, size_t index)
{
    const double earlier = fmin(1, fabs(step->start) / (step->end - step->start));
    return step->degree ? 4 * DBL_EPSILON * earlier * fabs(step->coefficients[step->size + index])
                        : 0;
}

static Rounded argument_at(const EventStep *step, size_t argument, double s)
{
    if (argument == 0)
        return rounding_of(event_step_time(step, s), 0);
    if (argument <= step->size)
        return horner(step, argument - 1, s);
    return rounding_of(step->held[argument - 1 - step->size], 0);
}

static void evaluate(EventFunctions *functions, const Needs *needs, const EventStep *step, double s)
{
    for (size_t i = 0; i < needs->argument_count; i++) {
        const Slot slot = needs->slots[i];
        functions->numbers[slot] = argument_at(step, slot, s);
        if (functions->is_unitless && slot > 0 && slot <= step->size)
            functions->numbers[slot].error += inherited_rounding(step, slot - 1);
    }
    for (size_t i = needs->argument_count; i < needs->count; i++)
        functions->numbers[needs->slots[i]] =
            rounding_apply(operation_in(&functions->program, needs->slots[i]), functions->numbers);
}

static EventValue result(const EventFunctions *functions, size_t index)
{
    const Rounded number = functions->numbers[functions->program.results[index]];
    const double least = functions->is_unitless ? DBL_MIN : functions->floors[index];
    return (EventValue){number.value, (isfinite(number.error) ? 2 * number.error : 0) + least};
}

const EventValue *event_values_in_step(EventFunctions *functions, const EventStep *step, double s)
{
    evaluate(functions, &functions->all, step, s);
    for (size_t i = 0; i < functions->program.result_count; i++)
        functions->result_values[i] = result(functions, i);
    return functions->result_values;
}

const EventValue *event_values(EventFunctions *functions, const double *arguments)
{
    const EventStep still = {.held = arguments + 1, .start = arguments[0], .end = arguments[0]};
    return event_values_in_step(functions, &still, 1);
}

EventValue event_value_in_step(EventFunctions *functions, size_t index, const EventStep *step,
                               double s)
{
    if (index != functions->chosen)
        list_needs(functions, index, 1, &functions->single);
    functions->chosen = index;
    evaluate(functions, &functions->single, step, s);
    return result(functions, index);
}

static Bound argument_over(const EventStep *step, size_t argument, double centre, double radius)
{
    if (argument == 0)
        return bound_polynomial((const double[]){step->start, step->end - step->start}, 1, 1,
                                centre, radius);
    if (argument <= step->size)
        return bound_polynomial(step->coefficients + argument - 1, step->degree, step->size, centre,
                                radius);
    return bound_constant(step->held[argument - 1 - step->size]);
}

const Bound *event_bounds(EventFunctions *functions, const EventStep *step, double from, double to)
{
    const Program *program = &functions->program;
    Bound *bounds = functions->bounds;
    const Slot *arguments = functions->all.slots;
    for (size_t i = 0; i < functions->all.argument_count; i++)
        bounds[arguments[i]] = argument_over(step, arguments[i], (from + to) / 2, (to - from) / 2);
    for (size_t i = 0; i < program->operation_count; i++) {
        const Slot *operand = program->operations[i].operand;
        bounds[program_slot(program, i)] =
            bound_apply(program->operations[i].op, &bounds[operand[0]], &bounds[operand[1]],
                        &bounds[operand[2]]);
    }
    for (size_t i = 0; i < functions->program.result_count; i++)
        functions->result_bounds[i] = bounds[functions->program.results[i]];
    return functions->result_bounds;
}
