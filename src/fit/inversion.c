#include "fit/inversion.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/random.h"
#include "expr/calculus.h"

/* Readings count as good to this share of their column's scale, and constraints to far less. */
static const double PRECISION = 0.002, CONSTRAINT_PRECISION = 1e-5;
/* A rate that holds an acceleration is no better than the guess of the parameters. */
static const double DISTRUST = 30;
/* A state that misses the readings by a tenth of their scale may be in the wrong valley. */
static const double DOUBTFUL_COST = 2500;
enum { TRIAL_STATES = 4 };

static const unsigned MOVING = 1U << SYMBOL_VELOCITY | 1U << SYMBOL_STATE;

static bool build_system(Inversion *inversion, Error *error)
{
    const Record *record = inversion->record;
    const Setup *setup = inversion->unknowns->setup;
    size_t *measured = ARENA_NEW(&inversion->arena, size_t, record->input_count);
    if (!measured)
        return error_no_memory(error);
    for (size_t k = 0; k < record->input_count; k++)
        measured[k] = record->inputs[k].column - columns_of(setup->model).inputs;
    const SystemOptions options = {.omit_contacts_and_friction = true,
                                   .free_parameters = inversion->unknowns->varies,
                                   .inputs = INPUTS_FREE,
                                   .actuators = measured,
                                   .actuator_count = record->input_count,
                                   .extra_count = setup->model->description.variable_count};
    inversion->system = system_build(setup, &options, error);
    return inversion->system != NULL;
}

static void weigh_functions(Inversion *inversion, const Expr *functions)
{
    const Record *record = inversion->record;
    const System *system = inversion->system;
    const size_t count = record->response_count;
    const double frequency = record_frequency(record);
    for (size_t c = 0; c < count; c++) {
        const bool moving = expr_symbol_kinds(system->graph, functions[c]) & MOVING;
        inversion->sigmas[c] = PRECISION * record->responses[c].scale;
        inversion->sigmas[count + c] = inversion->sigmas[c] * frequency * (moving ? DISTRUST : 1);
    }
    double least = INFINITY;
    for (size_t c = 0; c < count; c++)
        least = fmin(least, record->responses[c].scale);
    for (size_t k = 0; k < system->constraint_count; k++)
        inversion->sigmas[2 * count + k] =
            CONSTRAINT_PRECISION * least * (2 * k < system->constraint_count ? 1 : frequency);
}

static bool shows_directly(const Inversion *inversion, const Expr *functions)
{
    const Description *description = &inversion->unknowns->setup->model->description;
    size_t direct = description->constraint_count;
    for (size_t c = 0; c < inversion->record->response_count; c++)
        direct += !(expr_symbol_kinds(inversion->system->graph, functions[c]) & MOVING);
    bool all_shown = true;
    for (size_t i = 0; i < description->variable_count; i++)
        all_shown &= inversion->is_shown[i];
    return all_shown && direct >= description->coordinate_count;
}

bool inversion_create(Inversion *inversion, const GradientOptions *options, const Record *record,
                      Error *error)
{
    *inversion = (Inversion){.unknowns = options->unknowns, .record = record};
    if (!build_system(inversion, error))
        return false;
    System *system = inversion->system;
    Arena *arena = &inversion->arena;
    const size_t size = system->size, responses = record->response_count;
    const size_t count = 2 * responses + system->constraint_count;
    Expr *functions = ARENA_NEW(arena, Expr, count), *motion = ARENA_NEW(arena, Expr, 1 + size);
    inversion->point = ARENA_NEW(arena, double, system->at.count);
    inversion->sigmas = ARENA_NEW(arena, double, count);
    inversion->derivatives = ARENA_NEW(arena, double, (count * (size + options->unknowns->count)));
    inversion->is_shown = ARENA_NEW(arena, bool, size);
    if (arena->failed)
        return error_no_memory(error);
    for (size_t c = 0; c < responses; c++)
        functions[c] = system->columns[record->responses[c].column];
    motion[0] = EXPR_ONE;
    memcpy(motion + 1, system->rates, size * sizeof *motion);
    expr_differentiate_along(system->graph, functions, responses, system->arguments, motion,
                             1 + size, functions + responses);
    for (size_t k = 0; k < system->constraint_count; k++)
        functions[2 * responses + k] = system->constraints[k];
    if (!gradients_build(&inversion->functions, system, functions, count, BY_STATE | BY_UNKNOWNS,
                         options, error))
        return false;
    for (size_t k = 0; k < inversion->functions.entry_count; k++)
        if (inversion->functions.entries[k].column < size)
            inversion->is_shown[inversion->functions.entries[k].column] = true;
    weigh_functions(inversion, functions);
    inversion->is_direct = shows_directly(inversion, functions);
    inversion_choose(inversion, options->unknowns->setup->parameters);
    return true;
}

void inversion_free(Inversion *inversion)
{
    gradients_free(&inversion->functions);
    system_destroy(inversion->system);
    arena_free(&inversion->arena);
}

void inversion_choose(Inversion *inversion, const double *parameters)
{
    system_put_parameters(inversion->system, parameters, inversion->point);
}

Instant instant_read(Inversion *inversion, double time, Arena *arena)
{
    const Record *record = inversion->record;
    const size_t responses = record->response_count, count = responses + record->input_count;
    const Instant instant = {inversion, time, ARENA_NEW(arena, Smoothed, count)};
    for (size_t c = 0; instant.readings && c < count; c++)
        instant.readings[c] =
            channel_smooth(c < responses ? &record->responses[c] : &record->inputs[c - responses],
                           time, record->time_scale);
    return instant;
}

void instant_place(const Instant *instant, const double *state)
{
    const Inversion *inversion = instant->inversion;
    const System *system = inversion->system;
    const Record *record = inversion->record;
    inversion->point[0] = instant->time;
    memcpy(inversion->point + system->at.state, state, system->size * sizeof *state);
    for (size_t k = 0; k < record->input_count; k++)
        inversion->point[system->at.inputs + k] =
            instant->readings[record->response_count + k].value;
}

void instant_compare(const Instant *instant, const Block *block)
{
    Inversion *inversion = instant->inversion;
    Gradients *functions = &inversion->functions;
    const size_t responses = inversion->record->response_count;
    instant_place(instant, block->state);
    gradients_run(functions, inversion->point);
    gradients_chain(functions, NULL, NULL, inversion->derivatives);
    for (size_t k = 0; k < functions->count; k++) {
        double miss = functions->values[k];
        if (k < responses)
            miss = channel_difference(&inversion->record->responses[k], miss,
                                      instant->readings[k].value);
        else if (k < 2 * responses)
            miss -= instant->readings[k - responses].rate;
        normal_add_square(block->normal, functions->width, miss,
                          inversion->derivatives + k * functions->width, inversion->sigmas[k]);
    }
}

static bool evaluate(void *context, size_t index, const Block *block, Error *error)
{
    (void)index;
    (void)error;
    instant_compare(context, block);
    return true;
}

/* A column that is an entry of the state gives its own first guess. */
static void copy_readings(const Instant *instant, double *state)
{
    const Inversion *inversion = instant->inversion;
    const Record *record = inversion->record;
    const Model *model = inversion->unknowns->setup->model;
    const size_t n = model->description.coordinate_count;
    for (size_t c = 0; c < record->response_count; c++) {
        const size_t entry = record->responses[c].column - columns_of(model).state;
        if (entry < model->description.variable_count)
            state[entry] = instant->readings[c].value;
        if (entry < n)
            state[n + entry] = instant->readings[c].rate;
    }
}

static bool try_other_angles(const BlockProblem *problem, Stopping stopping, const Instant *instant,
                             double cost, double *state, Error *error)
{
    const Variable *variables = problem->unknowns->setup->model->description.variables;
    Arena arena = {0};
    double *trial = ARENA_NEW(&arena, double, problem->size);
    bool done = trial || error_no_memory(error);
    for (size_t k = 0; done && k < TRIAL_STATES && cost > DOUBTFUL_COST; k++) {
        for (size_t i = 0; i < problem->size; i++) {
            const bool turns = variables[i].is_angle && instant->inversion->is_shown[i];
            trial[i] = turns ? NUMBER_PI * quasi_random(k, i) : state[i];
        }
        copy_readings(instant, trial);
        double trial_cost = INFINITY;
        done = solver_settle(problem, stopping, 0, trial, &trial_cost, error);
        if (trial_cost < cost / 2) {
            cost = trial_cost;
            memcpy(state, trial, problem->size * sizeof *state);
        }
    }
    arena_free(&arena);
    return done;
}

bool instant_find(const Instant *instant, double *state, Error *error)
{
    static const Stopping stopping = {30, 1e-3, 1e-3};
    Instant own = *instant;
    const BlockProblem problem = {.unknowns = own.inversion->unknowns,
                                  .block_count = 1,
                                  .size = own.inversion->system->size,
                                  .evaluate = evaluate,
                                  .context = &own};
    double cost;
    copy_readings(instant, state);
    return solver_settle(&problem, stopping, 0, state, &cost, error) &&
           (cost <= DOUBTFUL_COST ||
            try_other_angles(&problem, stopping, instant, cost, state, error));
}

bool inversion_find(Inversion *inversion, double time, double *state, Error *error)
{
    Arena arena = {0};
    const Instant instant = instant_read(inversion, time, &arena);
    const bool done = arena.failed ? error_no_memory(error) : instant_find(&instant, state, error);
    arena_free(&arena);
    return done;
}
