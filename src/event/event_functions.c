#include "event/event_functions.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/rounding.h"

/* A gap such as y has no rounding error at y = 0, yet a switch needs room to make progress. */
static const double MIN_ROUNDING = 1e-15;
/* A screen passes a function only above this many times that, so that its reader may add to it an
 * error of the method. */
static const double SCREEN_MARGIN = 1e9;
/* The room that a neighbourhood leaves, as a share of its arguments' mean size. */
static const double SKIN = 1.0 / 256;

/* The arguments and the operations that some results need, in order. */
typedef struct {
    Slot *slots;
    size_t argument_count, count;
} Needs;

/* A box round the arguments of a recent screen, and the functions that are in doubt anywhere in it.
 * The others would pass any screen within the box, so this saves time and changes no result. */
typedef struct {
    Rounded *box;             /* for each argument */
    size_t *near, near_count; /* SIZE_MAX before the first screen */
    Needs needs, whole;       /* of those, and of all the functions */
} Neighbourhood;

struct EventFunctions {
    Arena arena;
    Program program;
    Rounded *numbers; /* for each slot */
    Bound *bounds;
    bool *marks;       /* room to work in, for each slot */
    Needs all, single; /* of the selected functions, and of the function `chosen` */
    size_t *selected, selected_count, chosen;
    Neighbourhood *neighbourhood; /* NULL unless it has a screen */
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

static void list_marked(const bool *marks, size_t from, size_t to, Needs *needs)
{
    for (const bool *mark = marks + from;
         (mark = memchr(mark, true, (size_t)(marks + to - mark))) != NULL; mark++)
        needs->slots[needs->count++] = (Slot)(mark - marks);
}

static void list_needs(const EventFunctions *functions, const size_t *indices, size_t count,
                       Needs *needs)
{
    const Program *program = &functions->program;
    const size_t slots = program_slot_count(program), first_operation = program_slot(program, 0);
    bool *needed = memset(functions->marks, 0, slots * sizeof *needed);
    /* Each slot is pushed once, so the list has room to serve as the stack. */
    Slot *stack = needs->slots;
    size_t depth = 0;
    for (size_t i = 0; i < count; i++)
        if (!needed[program->results[indices[i]]])
            needed[stack[depth++] = program->results[indices[i]]] = true;
    while (depth > 0) {
        const Slot slot = stack[--depth];
        for (size_t k = 0; slot >= first_operation && k < 3; k++) {
            const Slot operand = program->operations[slot - first_operation].operand[k];
            if (!needed[operand])
                needed[stack[depth++] = operand] = true;
        }
    }
    needs->count = 0;
    list_marked(needed, 0, program->argument_count, needs);
    needs->argument_count = needs->count;
    list_marked(needed, first_operation, slots, needs);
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
    functions->selected = ARENA_NEW(arena, size_t, program->result_count);
    functions->result_values = ARENA_NEW(arena, EventValue, program->result_count);
    functions->result_bounds = ARENA_NEW(arena, Bound, program->result_count);
    functions->floors = ARENA_NEW(arena, double, program->result_count);
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = 0; i < program->result_count; i++) {
        functions->floors[i] = MIN_ROUNDING;
        functions->selected[i] = i;
    }
    functions->chosen = functions->selected_count = program->result_count;
    list_needs(functions, functions->selected, functions->selected_count, &functions->all);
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

bool event_functions_add_screen(EventFunctions *functions, Error *error)
{
    Arena *arena = &functions->arena;
    const Program *program = &functions->program;
    const size_t slots = program_slot_count(program);
    const Neighbourhood fresh = {.box = ARENA_NEW(arena, Rounded, program->argument_count),
                                 .near = ARENA_NEW(arena, size_t, program->result_count),
                                 .needs.slots = ARENA_NEW(arena, Slot, slots),
                                 .whole = functions->all};
    Slot *whole = arena_duplicate(arena, functions->all.slots, functions->all.count, sizeof *whole);
    functions->neighbourhood = arena_duplicate(arena, &fresh, 1, sizeof fresh);
    if (arena->failed)
        return error_no_memory(error);
    functions->neighbourhood->whole.slots = whole;
    functions->neighbourhood->near_count = SIZE_MAX;
    return true;
}

void event_functions_select(EventFunctions *functions, const size_t *indices, size_t count)
{
    if (count == functions->selected_count &&
        !memcmp(functions->selected, indices, count * sizeof *indices))
        return;
    for (size_t k = 0; k < functions->selected_count; k++) {
        functions->result_values[functions->selected[k]] =
            (EventValue){INFINITY, functions->floors[functions->selected[k]]};
        functions->result_bounds[functions->selected[k]] = bound_constant(INFINITY);
    }
    memcpy(functions->selected, indices, count * sizeof *indices);
    functions->selected_count = count;
    list_needs(functions, indices, count, &functions->all);
}

const size_t *event_functions_selected(const EventFunctions *functions, size_t *count)
{
    *count = functions->selected_count;
    return functions->selected;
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
    for (size_t k = 0; k < functions->selected_count; k++)
        functions->result_values[functions->selected[k]] =
            result(functions, functions->selected[k]);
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
        list_needs(functions, &index, 1, &functions->single);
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

/* Here a Rounded is an interval, as its centre and its radius. */
static Rounded interval_of_argument(const EventStep *step, size_t argument)
{
    if (argument == 0)
        return (Rounded){event_step_time(step, 0.5), fabs(step->end - step->start) / 2};
    if (argument > step->size)
        return (Rounded){step->held[argument - 1 - step->size], 0};
    /* Each power of s lies between 0 and 1. */
    const double *coefficients = step->coefficients + argument - 1;
    Rounded interval = {coefficients[0], 0};
    for (size_t k = 1; k <= step->degree; k++) {
        interval.value += coefficients[k * step->size] / 2;
        interval.error += fabs(coefficients[k * step->size]) / 2;
    }
    return interval;
}

static Bound bound_of_interval(Rounded interval)
{
    return (Bound){.coefficient = {interval.value}, .remainder = interval.error};
}

static Rounded interval_apply(const Operation *operation, const Rounded *slots)
{
    const Op op = operation->op;
    const Rounded a = slots[operation->operand[0]], b = slots[operation->operand[1]];
    if (op == OP_MUL)
        return (Rounded){a.value * b.value,
                         fabs(a.value) * b.error + a.error * (fabs(b.value) + b.error)};
    if (op == OP_ADD || op == OP_SUB)
        return (Rounded){op == OP_ADD ? a.value + b.value : a.value - b.value, a.error + b.error};
    if (op == OP_SQRT && a.value > a.error) {
        const double root = sqrt(a.value);
        return (Rounded){root, a.error / root};
    }
    const Bound operands[] = {bound_of_interval(a), bound_of_interval(b),
                              bound_of_interval(slots[operation->operand[2]])};
    const Bound bound = bound_apply(op, &operands[0], &operands[1], &operands[2]);
    return (Rounded){bound.coefficient[0], bound_radius(&bound)};
}

static void apply_intervals(EventFunctions *functions, const Needs *needs)
{
    for (size_t i = needs->argument_count; i < needs->count; i++)
        functions->numbers[needs->slots[i]] =
            interval_apply(operation_in(&functions->program, needs->slots[i]), functions->numbers);
}

static bool is_clear(const EventFunctions *functions, size_t index, double safety)
{
    const Rounded interval = functions->numbers[functions->program.results[index]];
    return isfinite(interval.value) &&
           interval.value >
               safety * (2 * interval.error + SCREEN_MARGIN * functions->floors[index]);
}

/* Returns whether the arguments lie within the neighbourhood. */
static bool place_intervals(EventFunctions *functions, const EventStep *step)
{
    const Neighbourhood *around = functions->neighbourhood;
    bool is_within = around->near_count != SIZE_MAX;
    for (size_t i = 0; i < around->whole.argument_count; i++) {
        const Slot slot = around->whole.slots[i];
        const Rounded own = functions->numbers[slot] = interval_of_argument(step, slot);
        is_within &=
            fabs(own.value - around->box[slot].value) + own.error <= around->box[slot].error;
    }
    return is_within;
}

/* Round the arguments that are in place. */
static void move_neighbourhood(EventFunctions *functions, size_t moving)
{
    Neighbourhood *around = functions->neighbourhood;
    const Slot *slots = around->whole.slots;
    size_t count = 0;
    double sum = 0;
    for (; count < around->whole.argument_count && slots[count] < moving; count++)
        sum += fabs(functions->numbers[slots[count]].value);
    for (size_t i = 0; i < around->whole.argument_count; i++) {
        functions->numbers[slots[i]].error += i < count ? SKIN * sum / (double)count : 0;
        around->box[slots[i]] = functions->numbers[slots[i]];
    }
    apply_intervals(functions, &around->whole);
    around->near_count = 0;
    for (size_t i = 0; i < functions->program.result_count; i++)
        if (!is_clear(functions, i, 2))
            around->near[around->near_count++] = i;
    list_needs(functions, around->near, around->near_count, &around->needs);
}

size_t event_screen(EventFunctions *functions, const EventStep *step, size_t *doubtful)
{
    const Neighbourhood *around = functions->neighbourhood;
    if (!place_intervals(functions, step)) {
        move_neighbourhood(functions, 1 + step->size);
        (void)place_intervals(functions, step);
    }
    apply_intervals(functions, &around->needs);
    size_t count = 0;
    for (size_t k = 0; k < around->near_count; k++)
        if (!is_clear(functions, around->near[k], 1))
            doubtful[count++] = around->near[k];
    return count;
}

const Bound *event_bounds(EventFunctions *functions, const EventStep *step, double from, double to)
{
    const Program *program = &functions->program;
    Bound *bounds = functions->bounds;
    const Needs *needs = &functions->all;
    const Slot *slots = needs->slots;
    for (size_t i = 0; i < needs->argument_count; i++)
        bounds[slots[i]] = argument_over(step, slots[i], (from + to) / 2, (to - from) / 2);
    for (size_t i = needs->argument_count; i < needs->count; i++) {
        const Operation *operation = operation_in(program, slots[i]);
        const Slot *operand = operation->operand;
        bounds[slots[i]] = bound_apply(operation->op, &bounds[operand[0]], &bounds[operand[1]],
                                       &bounds[operand[2]]);
    }
    for (size_t k = 0; k < functions->selected_count; k++)
        functions->result_bounds[functions->selected[k]] =
            bounds[program->results[functions->selected[k]]];
    return functions->result_bounds;
}
