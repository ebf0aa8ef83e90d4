#include "sim/system.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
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
    const Signal *signal; /* NULL unless it is followed; only while building */
    bool split_angles;
    EqualityLayout equality_layout;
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
        angles_split(lowering->system.graph, &lowering->system.model->description, exprs, count);
}

static void define(Lowering *lowering, SymbolKind kind, size_t index, Expr meaning)
{
    lowering->symbols[lowering->meaning_count] = expr_symbol(lowering->system.graph, kind, index);
    lowering->meanings[lowering->meaning_count++] = meaning;
}

static size_t tuning_size(const Description *description)
{
    return TUNING_PARTS * description->constraint_count;
}

static bool lay_out_point(Lowering *lowering, const SystemOptions *options)
{
    const Description *description = &lowering->system.model->description;
    System *system = &lowering->system;
    Graph *graph = system->graph;
    PointLayout *at = &system->at;
    system->size = description->variable_count;
    at->state = 1;
    at->work = at->state + system->size;
    at->turns = at->work + 1;
    at->tuning = at->turns + (options->split_angles ? description->coordinate_count : 0);
    at->inputs = at->tuning + (options->holds_tuning ? tuning_size(description) : 0);
    at->parameters =
        at->inputs + (options->actuators ? options->actuator_count : description->input_count);
    const size_t piece = signal_piece_size(lowering->signal);
    const size_t readings = options->holds_readings ? description_reading_count(description) : 0;
    const size_t most =
        at->parameters + description->parameter_count + options->extra_count + piece + readings;
    Expr *point = ARENA_NEW(&lowering->arena, Expr, most);
    Expr *variables = ARENA_NEW(&lowering->arena, Expr, most);
    size_t *free_parameters = ARENA_NEW(&lowering->arena, size_t, description->parameter_count);
    if (lowering->arena.failed)
        return false;

    system->arguments = point;
    system->variables = variables;
    system->free_parameters = free_parameters;
    system->state = point + at->state;
    system->time = point[0] = expr_symbol(graph, SYMBOL_TIME, 0);
    for (size_t i = 0; i < system->size; i++)
        point[at->state + i] = description->variables[i].symbol;
    point[at->work] = expr_symbol(graph, SYMBOL_MEASURE, MEASURE_WORK);
    for (size_t i = at->turns; i < at->tuning; i++)
        point[i] = expr_symbol(graph, SYMBOL_TURNS, i - at->turns);
    for (size_t i = at->tuning; i < at->inputs; i++)
        point[i] = expr_symbol(graph, SYMBOL_TUNING, i - at->tuning);
    for (size_t k = 0; at->inputs + k < at->parameters; k++)
        point[at->inputs + k] =
            expr_symbol(graph, options->inputs == INPUTS_FREE ? SYMBOL_INPUT : SYMBOL_HELD,
                        options->actuators ? options->actuators[k] : k);
    at->extras = at->parameters;
    for (size_t i = 0; options->free_parameters && i < description->parameter_count; i++)
        if (options->free_parameters[i]) {
            free_parameters[at->extras - at->parameters] = i;
            point[at->extras++] = expr_symbol(graph, SYMBOL_PARAMETER, i);
        }
    at->readings = at->extras + options->extra_count;
    for (size_t i = at->extras; i < at->readings; i++)
        point[i] = expr_symbol(graph, SYMBOL_AUXILIARY, i - at->extras);
    at->signal = at->readings + readings;
    at->count = at->signal + piece;
    for (size_t i = at->readings; i < at->count; i++)
        point[i] = expr_symbol(graph, SYMBOL_HELD, description->input_count + i - at->readings);

    for (size_t i = at->state; i < at->extras; i++)
        if (i < at->work || i >= at->inputs)
            variables[system->variable_count++] = point[i];
    return true;
}

static void define_parameters(Lowering *lowering, const Setup *setup, const bool *left_free)
{
    for (size_t i = 0; i < setup->model->description.parameter_count; i++)
        if (!left_free || !left_free[i])
            define(lowering, SYMBOL_PARAMETER, i,
                   expr_constant(lowering->system.graph, setup->parameters[i]));
}

static InputUse use_of_input(const SystemOptions *options, size_t input)
{
    for (size_t k = 0; k < options->actuator_count; k++)
        if (options->actuators[k] == input)
            return options->inputs;
    return options->actuators ? INPUTS_AS_SET : options->inputs;
}

static bool define_inputs(Lowering *lowering, const Setup *setup, const SystemOptions *options,
                          Expr *inputs, Error *error)
{
    const Description *description = &setup->model->description;
    Graph *graph = lowering->system.graph;
    char *const *texts = setup->texts + description->parameter_count + description->variable_count;
    for (size_t i = 0; i < description->input_count; i++) {
        const InputUse use = use_of_input(options, i);
        if (use == INPUTS_FREE) {
            inputs[i] = expr_symbol(graph, SYMBOL_INPUT, i);
            continue;
        }
        inputs[i] = signal_express(lowering->signal, i, graph,
                                   lowering->system.arguments + lowering->system.at.signal);
        if (inputs[i] == EXPR_NONE)
            inputs[i] = description->inputs[i].value;
        if (texts[i] && !description_parse_expression(description, graph, texts[i], USE_INPUT,
                                                      &inputs[i], error))
            return false;
        substitute(lowering, &inputs[i], 1);
        double number;
        if (use == INPUTS_NUMBERS_HELD && setup_holds_input(setup, i, &number))
            inputs[i] = expr_symbol(graph, SYMBOL_HELD, i);
        if (use == INPUTS_HELD)
            inputs[i] = expr_add(graph, inputs[i], expr_symbol(graph, SYMBOL_HELD, i));
        define(lowering, SYMBOL_INPUT, i, inputs[i]);
    }
    return true;
}

static void define_measures(Lowering *lowering, Expr *columns)
{
    const Model *model = lowering->system.model;
    const Columns at = columns_of(model);
    const size_t places[] = {at.kinetic, at.potential, at.energy};
    Expr measures[] = {model->description.kinetic, model->description.potential, model->energy};
    substitute(lowering, measures, MEASURE_WORK);
    for (size_t i = 0; i < MEASURE_WORK; i++) {
        if (places[i] == COLUMN_ABSENT)
            continue;
        columns[places[i]] = measures[i];
        define(lowering, SYMBOL_MEASURE, i, measures[i]);
    }
    if (at.work != COLUMN_ABSENT)
        columns[at.work] = expr_symbol(lowering->system.graph, SYMBOL_MEASURE, MEASURE_WORK);
}

static void define_readings(Lowering *lowering, const SystemOptions *options, Expr *sensed)
{
    const Description *description = &lowering->system.model->description;
    const System *system = &lowering->system;
    const bool is_held = options->holds_readings && options->inputs == INPUTS_HELD;
    for (size_t i = 0, k = 0; i < description->output_count; i++) {
        if (!description->outputs[i].is_reading)
            continue;
        sensed[k] = description->outputs[i].value;
        substitute(lowering, &sensed[k], 1);
        define(lowering, SYMBOL_OUTPUT, i,
               is_held ? system->arguments[system->at.readings + k] : sensed[k]);
        k++;
    }
}

static void define_outputs(Lowering *lowering, Expr *outputs)
{
    const Description *description = &lowering->system.model->description;
    for (size_t i = 0; i < description->output_count; i++)
        outputs[i] = description->outputs[i].is_reading
                         ? expr_symbol(lowering->system.graph, SYMBOL_OUTPUT, i)
                         : description->outputs[i].value;
    substitute(lowering, outputs, description->output_count);
    for (size_t i = 0; i < description->output_count; i++)
        if (!description->outputs[i].is_reading)
            define(lowering, SYMBOL_OUTPUT, i, outputs[i]);
}

/* `rates` has room for the power after the state's rates. */
static void define_motion(Lowering *lowering, const ModeEquations *equations, Expr *rates)
{
    const Description *description = &lowering->system.model->description;
    const size_t n = description->coordinate_count, size = description->variable_count;
    for (size_t i = 0; i < n; i++) {
        rates[i] = equations->velocities[i];
        rates[n + i] = equations->accelerations[i];
        define(lowering, SYMBOL_ACCELERATION, i, equations->accelerations[i]);
    }
    for (size_t i = 0; i < description->contact_count; i++)
        define(lowering, SYMBOL_CONTACT_FORCE, i, equations->forces[i]);
    const TermLayout layout = terms_layout(lowering->system.model);
    for (size_t i = 0; i < layout.slips; i++)
        define(lowering, SYMBOL_TANGENTIAL_FORCE, layout.slip_width == 2 ? i : 2 * i,
               equations->forces[layout.contacts + i]);
    for (size_t i = 0; i < description->constraint_count; i++)
        define(lowering, SYMBOL_MULTIPLIER, i, equations->constraint_forces[i]);
    for (size_t i = 2 * n; i < size; i++)
        rates[i] = description->variables[i].rate;
    rates[size] = lowering->system.model->power;
    substitute(lowering, rates + 2 * n, size + 1 - 2 * n);
    rates[size] = expr_add(lowering->system.graph, rates[size], equations->power);
}

ContinuousLayout continuous_layout(const Model *model)
{
    const size_t gaps = 1 + model->description.coordinate_count;
    const size_t contacts = model->description.contact_count;
    const size_t slips = gaps + 2 * contacts;
    const size_t ties = slips + contacts * slip_width(&model->description),
                 rows = model->description.constraint_count;
    return (ContinuousLayout){0,     1,    gaps,        gaps + contacts,
                              slips, ties, ties + rows, ties + 2 * rows};
}

static void gather_continuous(const Lowering *lowering, const Mode *mode, Expr *continuous)
{
    const Model *model = lowering->system.model;
    const ContinuousLayout at = continuous_layout(model);
    const size_t width = slip_width(&model->description);
    continuous[at.energy] = model->energy;
    for (size_t i = 0; i < model->description.coordinate_count; i++)
        continuous[at.momenta + i] = model->momentum[i];
    for (size_t i = 0; i < model->description.contact_count; i++) {
        const bool rests = mode_bears(mode[i]);
        continuous[at.gaps + i] = rests ? model->contacts[i].gap : EXPR_ZERO;
        continuous[at.rates + i] = rests ? model->contacts[i].rate : EXPR_ZERO;
        for (size_t k = 0; k < width; k++)
            continuous[at.slips + i * width + k] =
                rests && k < model->description.contacts[i].slip.size ? model->slips[2 * i + k].rate
                                                                      : EXPR_ZERO;
    }
    for (size_t i = 0; i < model->description.constraint_count; i++) {
        continuous[at.constraint_gaps + i] = model->constraints[i].gap;
        continuous[at.constraint_rates + i] = model->constraints[i].rate;
    }
    substitute(lowering, continuous, at.count);
    split(lowering, continuous, at.count);
}

EqualitySolver *system_equality_solver(const System *system, Error *error)
{
    const EqualityLayout *layout = system->equalities.layout;
    const KernelSpec spec = system_spec(system, system->equalities.terms, layout->count);
    const size_t tuning =
        system->at.inputs > system->at.tuning ? system->at.tuning : system->at.count;
    return graph_check(system->graph, error) ? equality_solver_create(layout, &spec, tuning, error)
                                             : NULL;
}

static bool fix_tuning(Lowering *lowering, const Setup *setup, const SystemOptions *options,
                       Error *error)
{
    const Description *description = &lowering->system.model->description;
    System *system = &lowering->system;
    const size_t count = tuning_size(description);
    double *point = ARENA_NEW(&lowering->arena, double, system->at.count + count);
    bool *kept = ARENA_NEW(&lowering->arena, bool, system->size);
    Expr *tuning = ARENA_NEW(&lowering->arena, Expr, count);
    if (lowering->arena.failed)
        return error_no_memory(error);
    if (options->near) {
        system_start_point(system, setup, 0, options->near, point);
    } else {
        system_start_point(system, setup, setup_start_time(setup), setup->start, point);
        setup_mark_given_starts(setup, kept);
    }
    EqualitySolver *solver = system_equality_solver(system, error);
    const bool met = solver && equality_assemble(solver, point, kept, error);
    equality_solver_destroy(solver);
    for (size_t i = 0; i < count; i++)
        tuning[i] = expr_constant(system->graph, point[system->at.count + i]);
    system->equalities.tuning = tuning;
    return met;
}

/* The system's own terms come to have split angles, and `whole` keeps whole ones. */
static bool lower_equalities(Lowering *lowering, const Setup *setup, const SystemOptions *options,
                             EqualityTerms *whole, Error *error)
{
    System *system = &lowering->system;
    EqualityLayout *layout = &lowering->equality_layout;
    if (!equality_layout(layout, setup->model, setup->parameters, &lowering->arena))
        return error_no_memory(error);
    Expr *terms = ARENA_NEW(&lowering->arena, Expr, 2 * layout->count);
    if (!terms)
        return error_no_memory(error);
    Expr *own = terms + layout->count;
    equality_gather(layout, terms);
    substitute(lowering, terms, layout->count);
    memcpy(own, terms, layout->count * sizeof *terms);
    split(lowering, own, layout->count);
    system->equalities = (EqualityTerms){layout, own, system->arguments + system->at.tuning};
    system->constraints = own + layout->gap;
    system->constraint_count = 2 * layout->rows;
    if (!options->holds_tuning && !fix_tuning(lowering, setup, options, error))
        return false;
    *whole = (EqualityTerms){layout, terms, system->equalities.tuning};
    return true;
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
                            MEASURE_COUNT + layout.coordinates + layout.multipliers +
                            description->constraint_count + description->output_count;
    System *system = &lowering->system;
    Arena *arena = &lowering->arena;
    lowering->symbols = ARENA_NEW(arena, Expr, meanings);
    lowering->meanings = ARENA_NEW(arena, Expr, meanings);
    const Mode *mode = options->mode ? options->mode : ARENA_NEW(arena, Mode, layout.rows);
    Expr *rates = ARENA_NEW(arena, Expr, size + 1);
    Expr *columns = ARENA_NEW(arena, Expr, at.count + layout.rows);
    Expr *terms = ARENA_NEW(arena, Expr, layout.count);
    Expr *sensed = ARENA_NEW(arena, Expr, description_reading_count(description));
    Expr *continuous = ARENA_NEW(arena, Expr, continuous_layout(model).count);
    if (arena->failed || !system->graph || !lay_out_point(lowering, options))
        return error_no_memory(error);

    columns[0] = system->time;
    memcpy(columns + at.state, system->state, size * sizeof *columns);
    define_parameters(lowering, setup, options->free_parameters);
    if (!define_inputs(lowering, setup, options, columns + at.inputs, error))
        return false;
    terms_gather(system->graph, model, terms);
    define_measures(lowering, columns);
    substitute(lowering, terms, layout.count);
    EqualityTerms whole;
    const EqualityTerms *equalities = description->constraint_count ? &whole : NULL;
    if (equalities && !lower_equalities(lowering, setup, options, &whole, error))
        return false;
    ModeEquations equations;
    if (!equations_of_mode(system->graph, model, terms, equalities, mode, options->units, arena,
                           &equations))
        return error_no_memory(error);
    define_motion(lowering, &equations, rates);
    define_readings(lowering, options, sensed);
    define_outputs(lowering, columns + at.outputs);

    split(lowering, rates, size + 1);
    split(lowering, sensed, description_reading_count(description));
    for (size_t j = 0; j < layout.frictions; j++)
        columns[at.count + j] = equations.loads[j];
    memcpy(columns + at.count + layout.frictions, equations.forces,
           layout.multipliers * sizeof *columns);
    split(lowering, columns, at.count + layout.rows);
    split(lowering, terms, layout.count);
    split(lowering, equations.pivots, layout.coordinates);
    split(lowering, equations.guards, layout.guards);
    gather_continuous(lowering, mode, continuous);
    system->rates = rates;
    system->power = rates[size];
    system->pivots = equations.pivots;
    system->pivot_count = layout.coordinates;
    system->columns = columns;
    system->sensed = sensed;
    system->terms = terms;
    system->guards = equations.guards;
    system->continuous = continuous;
    return graph_check(system->graph, error);
}

System *system_build(const Setup *setup, const SystemOptions *options, Error *error)
{
    if ((options->mode != NULL) == options->omit_contacts_and_friction) {
        error_format(error, ERROR_FAILED,
                     "a system needs a mode, or to omit contacts and friction");
        return NULL;
    }
    Lowering *lowering = calloc(1, sizeof *lowering);
    if (!lowering) {
        (void)error_no_memory(error);
        return NULL;
    }
    lowering->system.model = model_retain(setup->model);
    lowering->system.arena = &lowering->arena;
    lowering->split_angles = options->split_angles;
    lowering->signal = options->follows_signal ? setup->signal : NULL;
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
    model_release(system->model);
    arena_free(&lowering->arena);
    free(lowering);
}

void system_start_point(const System *system, const Setup *setup, double time, const double *state,
                        double *point)
{
    const PointLayout *at = &system->at;
    memset(point, 0, at->count * sizeof *point);
    point[0] = time;
    memcpy(point + at->state, state, system->size * sizeof *state);
    system_put_parameters(system, setup->parameters, point);
    if (at->signal < at->count)
        signal_read_piece(setup->signal, time, point + at->signal);
}

void system_put_parameters(const System *system, const double *parameters, double *point)
{
    for (size_t i = system->at.parameters; i < system->at.extras; i++)
        point[i] = parameters[system->free_parameters[i - system->at.parameters]];
}

void system_whole_state(const System *system, const double *point, double *state)
{
    const PointLayout *at = &system->at;
    memcpy(state, point + at->state, system->size * sizeof *state);
    for (size_t i = 0; at->turns + i < at->tuning; i++)
        if (system->model->description.variables[i].is_angle)
            state[i] += 2 * NUMBER_PI * point[at->turns + i];
}

KernelSpec system_spec(const System *system, const Expr *results, size_t count)
{
    return (KernelSpec){system->graph, system->arguments, system->at.count, results, count};
}

Kernel *system_kernel(const System *system, const Expr *results, size_t count, Error *error)
{
    const KernelSpec spec = system_spec(system, results, count);
    return graph_check(system->graph, error) ? kernel_build(&spec, error) : NULL;
}

bool system_has_discontinuities(const System *system)
{
    return discontinuities_exist(system->graph, system->continuous,
                                 continuous_layout(system->model).count);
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
    if (!description_parse_expression(&system->model->description, system->graph, text, USE_COLUMN,
                                      expr, error))
        return false;
    *expr = system_lower(system, *expr);
    return graph_check(system->graph, error);
}
