#include "sim/system.h"

#include <stdlib.h>

#include "contact/mode_equations.h"
#include "event/discontinuity.h"
#include "expr/calculus.h"
#include "mechanics/angles.h"

enum { MEASURE_COUNT = MEASURE_WORK + 1 };

/* A system, with the meaning that it gives to each of the model's symbols. The meanings have whole
 * angles, and each is already in the system's other terms. */
typedef struct {
    System system;
    Arena arena;
    const Model *model;
    bool split_angles;
    Expr *symbols, *meanings;
    size_t meaning_count;
} Lowering;

static void substitute(const Lowering *lowering, Expr *exprs, size_t count)
{
    expr_substitute(lowering->system.graph, exprs, count, lowering->symbols, lowering->meanings,
                    lowering->meaning_count, exprs);
}

static void split(const Lowering *lowering, Expr *exprs, size_t count)
{
    if (lowering->split_angles)
        angles_split(lowering->system.graph, &lowering->model->description, exprs, count);
}

static void define(Lowering *lowering, SymbolKind kind, size_t index, Expr meaning)
{
    lowering->symbols[lowering->meaning_count] = expr_symbol(lowering->system.graph, kind, index);
    lowering->meanings[lowering->meaning_count++] = meaning;
}

static void define_parameters(Lowering *lowering, const Setup *setup, const bool *left_free)
{
    for (size_t i = 0; i < setup->model->description.parameter_count; i++)
        if (!left_free || !left_free[i])
            define(lowering, SYMBOL_PARAMETER, i,
                   expr_constant(lowering->system.graph, setup->parameters[i]));
}

static bool define_inputs(Lowering *lowering, const Setup *setup, InputUse use, Expr *inputs,
                          Error *error)
{
    const Description *description = &setup->model->description;
    Graph *graph = lowering->system.graph;
    char *const *texts = setup->texts + description->parameter_count + description->variable_count;
    for (size_t i = 0; i < description->input_count; i++) {
        if (use == INPUTS_FREE) {
            inputs[i] = expr_symbol(graph, SYMBOL_INPUT, i);
            continue;
        }
        inputs[i] = description->inputs[i].value;
        if (texts[i] && !description_parse_expression(description, graph, texts[i], USE_INPUT,
                                                      &inputs[i], error))
            return false;
        substitute(lowering, &inputs[i], 1);
        if (use == INPUTS_HELD)
            inputs[i] = expr_add(graph, inputs[i], expr_symbol(graph, SYMBOL_HELD, i));
        define(lowering, SYMBOL_INPUT, i, inputs[i]);
    }
    return true;
}

static void define_measures(Lowering *lowering, Expr *columns)
{
    const Model *model = lowering->model;
    const Columns at = columns_of(model);
    const size_t places[] = {at.kinetic, at.potential, at.energy};
    Expr measures[] = {model->kinetic, model->potential, model->energy};
    substitute(lowering, measures, MEASURE_WORK);
    for (size_t i = 0; i < MEASURE_WORK; i++) {
        if (places[i] == COLUMN_ABSENT)
            continue;
        columns[places[i]] = measures[i];
        define(lowering, SYMBOL_MEASURE, i, measures[i]);
    }
    columns[at.work] = expr_symbol(lowering->system.graph, SYMBOL_MEASURE, MEASURE_WORK);
}

static void define_outputs(Lowering *lowering, Expr *outputs)
{
    const Description *description = &lowering->model->description;
    for (size_t i = 0; i < description->output_count; i++)
        outputs[i] = description->outputs[i].value;
    substitute(lowering, outputs, description->output_count);
    for (size_t i = 0; i < description->output_count; i++)
        define(lowering, SYMBOL_OUTPUT, i, outputs[i]);
}

/* `rates` has room for the power after the state's rates. */
static void define_motion(Lowering *lowering, const ModeEquations *equations, Expr *rates)
{
    const Description *description = &lowering->model->description;
    const size_t n = description->coordinate_count, size = description->variable_count;
    for (size_t i = 0; i < n; i++) {
        rates[i] = equations->velocities[i];
        rates[n + i] = equations->accelerations[i];
        define(lowering, SYMBOL_ACCELERATION, i, equations->accelerations[i]);
    }
    for (size_t i = 0; i < description->contact_count; i++)
        define(lowering, SYMBOL_CONTACT_FORCE, i, equations->forces[i]);
    for (size_t i = 2 * n; i < size; i++)
        rates[i] = description->variables[i].rate;
    rates[size] = lowering->model->power;
    substitute(lowering, rates + 2 * n, size + 1 - 2 * n);
    rates[size] = expr_add(lowering->system.graph, rates[size], equations->power);
}

ContinuousLayout continuous_layout(const Model *model)
{
    const size_t gaps = 1 + model->description.coordinate_count;
    const size_t contacts = model->description.contact_count;
    return (ContinuousLayout){0, 1, gaps, gaps + contacts, gaps + 2 * contacts};
}

static void gather_continuous(const Lowering *lowering, const Mode *mode, Expr *continuous)
{
    const Model *model = lowering->model;
    const ContinuousLayout at = continuous_layout(model);
    continuous[at.energy] = model->energy;
    for (size_t i = 0; i < model->description.coordinate_count; i++)
        continuous[at.momenta + i] = model->momentum[i];
    for (size_t i = 0; i < model->description.contact_count; i++) {
        const bool rests = mode && mode_holds(mode[i]);
        continuous[at.gaps + i] = rests ? model->contacts[i].gap : EXPR_ZERO;
        continuous[at.rates + i] = rests ? model->contacts[i].rate : EXPR_ZERO;
    }
    substitute(lowering, continuous, at.count);
    split(lowering, continuous, at.count);
}

static bool specialise(Lowering *lowering, const Setup *setup, const SystemOptions *options,
                       Error *error)
{
    const Model *model = setup->model;
    const Description *description = &model->description;
    const TermLayout layout = terms_layout(model);
    const Columns at = columns_of(model);
    const size_t size = description->variable_count;
    const size_t meanings = description->parameter_count + description->input_count +
                            MEASURE_COUNT + layout.coordinates + layout.contacts +
                            description->output_count;
    System *system = &lowering->system;
    Arena *arena = &lowering->arena;
    lowering->symbols = ARENA_NEW(arena, Expr, meanings);
    lowering->meanings = ARENA_NEW(arena, Expr, meanings);
    Expr *state = ARENA_NEW(arena, Expr, size), *rates = ARENA_NEW(arena, Expr, size + 1);
    Expr *columns = ARENA_NEW(arena, Expr, at.count + layout.frictions);
    Expr *terms = ARENA_NEW(arena, Expr, layout.count);
    Expr *continuous = ARENA_NEW(arena, Expr, continuous_layout(model).count);
    if (arena->failed || !system->graph)
        return error_no_memory(error);

    columns[0] = system->time = expr_symbol(system->graph, SYMBOL_TIME, 0);
    for (size_t i = 0; i < size; i++)
        columns[at.state + i] = state[i] = description->variables[i].symbol;
    define_parameters(lowering, setup, options->free_parameters);
    if (!define_inputs(lowering, setup, options->inputs, columns + at.inputs, error))
        return false;
    terms_gather(system->graph, model, terms);
    define_measures(lowering, columns);
    substitute(lowering, terms, layout.count);
    ModeEquations equations;
    if (!equations_of_mode(system->graph, model, terms, options->mode, arena, &equations))
        return error_no_memory(error);
    define_motion(lowering, &equations, rates);
    define_outputs(lowering, columns + at.outputs);

    split(lowering, rates, size + 1);
    for (size_t j = 0; j < layout.frictions; j++)
        columns[at.count + j] = equations.loads[j];
    split(lowering, columns, at.count + layout.frictions);
    split(lowering, terms, layout.count);
    split(lowering, equations.pivots, layout.coordinates);
    split(lowering, equations.guards, layout.guards);
    gather_continuous(lowering, options->mode, continuous);
    system->size = size;
    system->state = state;
    system->rates = rates;
    system->power = rates[size];
    system->pivots = equations.pivots;
    system->pivot_count = layout.coordinates;
    system->columns = columns;
    system->terms = terms;
    system->guards = equations.guards;
    system->continuous = continuous;
    return graph_check(system->graph, error);
}

System *system_build(const Setup *setup, const SystemOptions *options, Error *error)
{
    Lowering *lowering = calloc(1, sizeof *lowering);
    if (!lowering) {
        (void)error_no_memory(error);
        return NULL;
    }
    lowering->model = model_retain(setup->model);
    lowering->split_angles = options->split_angles;
    lowering->system.graph = graph_fork(setup->model->graph);
    if (!specialise(lowering, setup, options, error)) {
        system_destroy(&lowering->system);
        return NULL;
    }
    return &lowering->system;
}

void system_destroy(System *system)
{
    if (!system)
        return;
    Lowering *lowering = (Lowering *)system;
    graph_destroy(system->graph);
    model_release(lowering->model);
    arena_free(&lowering->arena);
    free(lowering);
}

bool system_has_discontinuities(const System *system)
{
    const Lowering *lowering = (const Lowering *)system;
    return discontinuities_exist(system->graph, system->continuous,
                                 continuous_layout(lowering->model).count);
}

Expr system_lower(System *system, Expr expr)
{
    const Lowering *lowering = (const Lowering *)system;
    substitute(lowering, &expr, 1);
    split(lowering, &expr, 1);
    return expr;
}

bool system_parse(System *system, const char *text, Expr *expr, Error *error)
{
    const Lowering *lowering = (const Lowering *)system;
    if (!description_parse_expression(&lowering->model->description, system->graph, text,
                                      USE_COLUMN, expr, error))
        return false;
    *expr = system_lower(system, *expr);
    return graph_check(system->graph, error);
}
