#include "sim/engine.h"

#include <stdlib.h>
#include <string.h>

#include "sim/draft.h"

EventFunctions *phase_functions(const Phase *phase, const Expr *exprs, size_t count, Error *error)
{
    const KernelSpec spec = system_spec(phase->system, exprs, count);
    return graph_check(spec.graph, error) ? event_functions_create(&spec, error) : NULL;
}

static void phase_destroy(Phase *phase)
{
    if (!phase)
        return;
    for (size_t i = 0; i < WATCH_COUNT; i++)
        event_functions_destroy(phase->watches[i]);
    discontinuities_destroy(phase->discontinuities);
    kernel_destroy(phase->columns);
    kernel_destroy(phase->sensed);
    system_destroy(phase->exact_system);
    if (!phase->pile) {
        event_functions_destroy(phase->guards);
        stepper_destroy(phase->stepper);
    }
    free(phase->mode);
    free(phase);
}

void phase_take_up(const Phase *phase)
{
    if (phase->pile)
        pile_runner_enter(phase->pile, phase->mode);
}

const EventValue *phase_guard_values(const Phase *phase, const double *point)
{
    return phase->pile ? pile_runner_guard_values(phase->pile, point)
                       : event_values(phase->guards, point);
}

EventStep phase_guard_step(const Phase *phase)
{
    return phase->pile ? pile_runner_guard_step(phase->pile) : stepper_dense_output(phase->stepper);
}

size_t phase_fallen_guard(const Phase *phase, const double *point)
{
    const EventValue *guards = phase->guards ? phase_guard_values(phase, point) : NULL;
    for (size_t i = 0; guards && i < event_functions_count(phase->guards); i++)
        if (guards[i].value < -2 * guards[i].rounding)
            return i;
    return NO_GUARD;
}

static Problem problem_of(const Engine *engine, const Phase *phase)
{
    const System *system = phase->system;
    return (Problem){.graph = system->graph,
                     .time = system->time,
                     .state = system->state,
                     .rates = system->rates,
                     .size = phase->integrated,
                     .held = system->state + phase->integrated,
                     .held_count = engine->at.count - 1 - phase->integrated,
                     .pivots = system->pivots,
                     .pivot_count = system->pivot_count};
}

static bool build_stepper(const Engine *engine, Phase *phase, Error *error)
{
    const Integration *integration = &engine->setup->integration;
    phase->integrated = phase->system->size + (phase->system->power != EXPR_ZERO);
    const Problem problem = problem_of(engine, phase);
    const StepperOptions options = {integration->method, integration->step, integration->tolerance,
                                    engine->compiler};
    phase->stepper = stepper_create(&problem, &options, error);
    return phase->stepper != NULL;
}

static void give_guards_units(const Engine *engine, EventFunctions *guards, const Mode *mode)
{
    for (size_t i = 0; guards && i < event_functions_count(guards); i++) {
        const Guard guard = guard_at(&engine->setup->model->description, i);
        event_functions_set_unit(guards, i, natural_unit_of_guard(engine->units, &guard, mode));
    }
}

static bool build_guards(const Engine *engine, Phase *phase, Error *error)
{
    /* Those that cannot fall, such as a smooth contact's slips, would still be searched. */
    size_t count = engine->terms.guards;
    while (count > 0 && phase->system->guards[count - 1] == EXPR_ONE)
        count--;
    if (count == 0)
        return true;
    phase->guards = phase_functions(phase, phase->system->guards, count, error);
    give_guards_units(engine, phase->guards, phase->mode);
    return phase->guards != NULL;
}

static bool build_discontinuities(const Engine *engine, Phase *phase, Error *error)
{
    const System *system = phase->system;
    const size_t count = continuous_layout(engine->setup->model).count;
    const KernelSpec spec = system_spec(system, system->continuous, count);
    return discontinuities_build(&phase->discontinuities, system->graph, &spec, error);
}

System *engine_exact_system(const Engine *engine, Phase *phase, Error *error)
{
    const SystemOptions options = {.inputs = engine->controlled ? INPUTS_HELD : INPUTS_NUMBERS_HELD,
                                   .split_angles = true,
                                   .follows_signal = true,
                                   .holds_tuning = true,
                                   .holds_readings = true,
                                   .free_parameters = engine->setup->free_parameters,
                                   .mode = phase->mode,
                                   .units = engine->units};
    if (!phase->exact_system)
        phase->exact_system = system_build(engine->setup, &options, error);
    return phase->exact_system;
}

/* A first-order state or a sensor might read the forces, and a fit differentiates each mode's
 * system. */
static bool runs_as_pile(const Engine *engine, const Phase *phase)
{
    const Setup *setup = engine->setup;
    const Method *method = setup->integration.method;
    return (phase->has_resting || engine->terms.frictions) && engine->solver &&
           contact_pile(engine->solver) && (!method || method == &method_dop853) &&
           !setup->free_parameters &&
           setup->model->description.variable_count == 2 * engine->terms.coordinates &&
           !setup->model->description.sensor_count &&
           (engine->pile || !system_has_discontinuities(engine_system(engine)));
}

static bool join_pile(Engine *engine, Phase *phase, Error *error)
{
    phase->system = engine_system(engine);
    phase->integrated = phase->system->size + 1;
    const Problem problem = problem_of(engine, phase);
    const StepperOptions options = {.method = &method_dop853,
                                    .tolerance = engine->setup->integration.tolerance};
    if (!engine->pile) {
        if (!(engine->pile = pile_runner_create(contact_pile(engine->solver), engine->setup->model,
                                                phase->system, &problem, &options, error)))
            return false;
        /* The modes share these guards, so their units must suit any. */
        give_guards_units(engine, engine->pile->guards, NULL);
        give_guards_units(engine, engine->pile->screen, NULL);
    }
    phase->pile = engine->pile;
    phase->stepper = engine->pile->stepper;
    phase->guards = engine->pile->guards;
    return true;
}

static Phase *phase_create(Engine *engine, const Mode *mode, Error *error)
{
    const size_t size = mode_size(&engine->terms);
    Phase *phase = calloc(1, sizeof *phase);
    if (!phase || !(phase->mode = malloc(size + 1))) {
        free(phase);
        (void)error_no_memory(error);
        return NULL;
    }
    memcpy(phase->mode, mode, size);
    phase->has_resting = mode_has_resting(&engine->terms, mode);
    if (runs_as_pile(engine, phase)
            ? join_pile(engine, phase, error)
            : (phase->system = engine_exact_system(engine, phase, error)) != NULL)
        return phase;
    phase_destroy(phase);
    return NULL;
}

static void keep_phase(Engine *engine, Phase *phase, const Phase *in_use)
{
    if (engine->phase_count < ENGINE_MAX_PHASES) {
        engine->phases[engine->phase_count++] = phase;
        return;
    }
    do
        engine->next_to_drop = engine->next_to_drop % (ENGINE_MAX_PHASES - 1) + 1;
    while (engine->phases[engine->next_to_drop] == in_use);
    phase_destroy(engine->phases[engine->next_to_drop]);
    engine->phases[engine->next_to_drop] = phase;
}

/* That of free motion is 0. */
static size_t key_of(const TermLayout *layout, const Mode *mode)
{
    size_t key = 0;
    for (size_t i = 0; i < layout->rows; i++)
        key += (size_t)mode[i].state * (i + 1) * (i + 1);
    return key;
}

Phase *engine_phase(Engine *engine, const Mode *mode, const Phase *in_use, Error *error)
{
    Phase *phase = NULL;
    const size_t key = key_of(&engine->terms, mode);
    for (size_t i = 0; i < engine->phase_count && !phase; i++)
        if (engine->phases[i]->key == key &&
            memcmp(engine->phases[i]->mode, mode, mode_size(&engine->terms)) == 0)
            phase = engine->phases[i];
    if (!phase) {
        if (!(phase = phase_create(engine, mode, error)))
            return NULL;
        phase->key = key;
        keep_phase(engine, phase, in_use);
    }
    const bool ready = phase->stepper ||
                       ((phase->guards || build_guards(engine, phase, error)) &&
                        (phase->discontinuities || build_discontinuities(engine, phase, error)) &&
                        build_stepper(engine, phase, error));
    return ready ? phase : NULL;
}

static bool allocate(Engine *engine)
{
    const Model *model = engine->setup->model;
    const Description *description = &model->description;
    const TermLayout terms = engine->terms;
    engine->at = engine_system(engine)->at;
    const PointLayout *at = &engine->at;
    Arena *arena = &engine->arena;
    engine->angles = ARENA_NEW(arena, size_t, terms.coordinates);
    engine->point = ARENA_NEW(arena, double, at->count);
    engine->spare_point = ARENA_NEW(arena, double, at->count);
    engine->whole_state = ARENA_NEW(arena, double, description->variable_count);
    engine->columns = ARENA_NEW(arena, double, columns_of(model).count + terms.rows);
    engine->kept = ARENA_NEW(arena, bool, description->variable_count);
    engine->stuck = ARENA_NEW(arena, bool, terms.coordinates);
    engine->near_gaps = ARENA_NEW(arena, size_t, terms.contacts);
    engine->rounding = ARENA_NEW(arena, double, terms.contacts);
    engine->units = ARENA_NEW(arena, NaturalUnits, terms.rows + terms.coordinates);
    engine->trial_units = ARENA_NEW(arena, NaturalUnits, terms.rows + terms.coordinates);
    engine->impulses = ARENA_NEW(arena, double, terms.contacts + terms.coordinates);
    if (arena->failed)
        return false;
    for (size_t i = 0; i < terms.coordinates; i++)
        if (description->variables[i].is_angle)
            engine->angles[engine->angle_count++] = i;
    return true;
}

static bool prepare(Engine *engine, const Setup *setup, Error *error)
{
    engine->terms = terms_layout(setup->model);
    engine->mode = ARENA_NEW(&engine->arena, Mode, engine->terms.rows);
    if (!engine->mode)
        return error_no_memory(error);
    if (!(engine->setup = setup_copy(setup, error)) ||
        !(engine->phases[0] = phase_create(engine, engine->mode, error)))
        return false;
    engine->phase_count = 1;
    if (setup->model->description.constraint_count &&
        !(engine->equalities = system_equality_solver(engine_system(engine), error)))
        return false;
    return allocate(engine) || error_no_memory(error);
}

Engine *engine_create(const Setup *setup, bool controlled, const KernelCompiler *compiler,
                      Error *error)
{
    Engine *engine = calloc(1, sizeof *engine);
    if (!engine) {
        (void)error_no_memory(error);
        return NULL;
    }
    engine->controlled = controlled;
    engine->compiler = compiler;
    if (prepare(engine, setup, error))
        return engine;
    engine_destroy(engine);
    return NULL;
}

void engine_destroy(Engine *engine)
{
    if (!engine)
        return;
    event_functions_destroy(engine->gaps);
    pile_runner_destroy(engine->pile);
    contact_solver_destroy(engine->solver);
    equality_solver_destroy(engine->equalities);
    for (size_t i = 0; i < engine->phase_count; i++)
        phase_destroy(engine->phases[i]);
    setup_destroy(engine->setup);
    arena_free(&engine->arena);
    free(engine);
}

static void measure_units(Engine *engine, const Setup *setup, NaturalUnits *units)
{
    const Description *description = &setup->model->description;
    double *point = memset(engine->spare_point, 0, engine->at.count * sizeof *point);
    memcpy(point + engine->at.state, setup->start, description->variable_count * sizeof *point);
    system_put_parameters(engine_system(engine), setup->parameters, point);
    contact_measure_units(engine->solver, point, units);
}

/* A model whose own start is of ordinary size keeps those units, so that a body put a hair above
 * the floor is not taken for a very small world. Any other follows the start that is set. */
static bool choose_units(Engine *engine, Error *error)
{
    Setup *usual = setup_copy(engine->setup, error);
    if (!usual)
        return false;
    const Description *description = &usual->model->description;
    Draft draft;
    bool restored = draft_begin(&draft, usual, error);
    for (size_t i = 0; restored && i < description->variable_count; i++)
        restored = draft_set(&draft, description->parameter_count + i, NULL, error);
    restored = restored && draft_commit(&draft, error);
    draft_end(&draft);
    if (restored)
        measure_units(engine, usual, engine->units);
    setup_destroy(usual);
    /* The model's own start may be undefined for these parameters. */
    if (!restored && error->kind != ERROR_INPUT)
        return false;
    engine->units_follow_start =
        !restored || !natural_units_are_ordinary(engine->units, engine->terms.rows);
    if (engine->units_follow_start)
        measure_units(engine, engine->setup, engine->units);
    return true;
}

static bool has_same_units(Engine *engine, const Setup *setup)
{
    if (!engine->units_follow_start)
        return true;
    measure_units(engine, setup, engine->trial_units);
    return memcmp(engine->units, engine->trial_units,
                  (engine->terms.rows + engine->terms.coordinates) * sizeof(NaturalUnits)) == 0;
}

static bool input_fits(const Engine *engine, const Setup *setup, size_t input)
{
    double value;
    const bool was_held = !engine->controlled && setup_holds_input(engine->setup, input, &value);
    const bool is_held = !engine->controlled && setup_holds_input(setup, input, &value);
    if (was_held || is_held)
        return was_held == is_held;
    const size_t setting = setup_input_setting(setup, input);
    const char *own = engine->setup->texts[setting], *text = setup->texts[setting];
    return own && text ? !strcmp(own, text) : own == text;
}

bool engine_fits(Engine *engine, const Setup *setup, bool controlled)
{
    const Setup *own = engine->setup;
    const Description *description = &setup->model->description;
    if (own->model != setup->model || own->signal != setup->signal ||
        own->free_parameters != setup->free_parameters || engine->controlled != controlled ||
        own->integration.method != setup->integration.method ||
        own->integration.step != setup->integration.step ||
        own->integration.tolerance != setup->integration.tolerance)
        return false;
    for (size_t i = 0; i < description->parameter_count; i++)
        if (own->parameters[i] != setup->parameters[i] &&
            !(own->free_parameters && own->free_parameters[i]))
            return false;
    for (size_t i = 0; i < description->input_count; i++)
        if (!input_fits(engine, setup, i))
            return false;
    return has_same_units(engine, setup);
}

static bool build_gaps(Engine *engine, Error *error)
{
    const Phase *free_motion = engine->phases[0];
    EventFunctions *gaps = phase_functions(
        free_motion, free_motion->system->terms + engine->terms.gap, engine->terms.contacts, error);
    if (gaps && event_functions_add_screen(gaps, error))
        engine->gaps = gaps;
    else
        event_functions_destroy(gaps);
    return engine->gaps != NULL;
}

ContactSolver *engine_solver(Engine *engine, Error *error)
{
    if (engine->solver)
        return engine->solver;
    const Phase *free_motion = engine->phases[0];
    const Expr *terms = free_motion->system->terms;
    if (!engine->gaps && !build_gaps(engine, error))
        return NULL;
    const KernelSpec spec = system_spec(free_motion->system, terms, engine->terms.count);
    engine->solver = contact_solver_create(engine->setup->model, engine->setup->parameters, &spec,
                                           engine->equalities, error);
    if (!engine->solver)
        return NULL;
    if (!choose_units(engine, error)) {
        contact_solver_destroy(engine->solver);
        return engine->solver = NULL;
    }
    contact_use_units(engine->solver, engine->units);
    for (size_t i = 0; i < engine->terms.contacts; i++)
        event_functions_set_unit(engine->gaps, i, engine->units[i].length);
    return engine->solver;
}

const double *engine_gap_rounding(Engine *engine, const double *point)
{
    const EventValue *gaps = event_values(engine->gaps, point);
    for (size_t i = 0; i < engine->terms.contacts; i++)
        engine->rounding[i] = gaps[i].rounding;
    return engine->rounding;
}

void engine_separate(Engine *engine, double *point)
{
    Error ignored;
    if (engine->terms.contacts)
        contact_separate(engine->solver, point, engine_gap_rounding(engine, point), &ignored);
}

/* A switch at a guard hardly moves the point, so a pile's far gaps need no true rounding then. */
static void select_gaps(Engine *engine, const double *point, size_t guard)
{
    size_t count = engine->terms.contacts;
    if (guard != NO_GUARD && contact_pile(engine->solver)) {
        const EventStep still = {.coefficients = point + 1,
                                 .size = engine->at.work - 1,
                                 .held = point + engine->at.work,
                                 .start = point[0],
                                 .end = point[0]};
        count = event_screen(engine->gaps, &still, engine->near_gaps);
    } else {
        for (size_t i = 0; i < count; i++)
            engine->near_gaps[i] = i;
    }
    event_functions_select(engine->gaps, engine->near_gaps, count);
}

Switch engine_switch(Engine *engine, double *point, Mode *mode, size_t guard)
{
    select_gaps(engine, point, guard);
    const Integration *integration = &engine->setup->integration;
    const double step = integration->step > 0 ? integration->step : METHOD_DEFAULT_STEP;
    return (Switch){.point = point,
                    .mode = mode,
                    .rounding = engine_gap_rounding(engine, point),
                    .guard = guard,
                    .coarse_step =
                        integration->method && integration->method->order == 1 ? step : 0,
                    .fixed_step = integration->method && !integration->method->adaptive ? step : 0,
                    .impulses = engine->impulses};
}

bool engine_project(Engine *engine, const Phase *phase, double *point, Error *error)
{
    if (!engine->equalities)
        return true;
    for (size_t i = 0; i < engine->terms.coordinates; i++)
        engine->stuck[i] = phase->system->rates[i] == EXPR_ZERO;
    return equality_project(engine->equalities, point, engine->stuck, error);
}

const double *engine_whole_state(Engine *engine, const double *point)
{
    system_whole_state(engine_system(engine), point, engine->whole_state);
    return engine->whole_state;
}

const double *engine_columns(Engine *engine, Phase *phase, const double *point, Error *error)
{
    Phase *owner = phase->pile ? engine->phases[0] : phase;
    if (!owner->columns) {
        const size_t count = columns_of(engine->setup->model).count + engine->terms.rows;
        if (!(owner->columns = system_kernel(owner->system, owner->system->columns, count, error)))
            return NULL;
        kernel_use_compiler(owner->columns, engine->compiler);
    }
    kernel_run(owner->columns, point, engine->columns);
    if (phase->pile && !pile_runner_amend_columns(phase->pile, engine->setup, phase->mode, point,
                                                  engine->columns, error))
        return NULL;
    return engine->columns;
}

bool engine_is_singular(const Engine *engine, const Phase *phase, const double *point,
                        size_t *coordinate)
{
    const System *system = phase->system;
    Error ignored;
    Kernel *kernel = system_kernel(system, system->pivots, system->pivot_count, &ignored);
    if (!kernel)
        return false;
    double *pivots = engine->whole_state;
    kernel_run(kernel, point, pivots);
    kernel_destroy(kernel);
    for (*coordinate = 0; *coordinate < system->pivot_count; ++*coordinate)
        if (pivots[*coordinate] <= 0)
            return true;
    return false;
}
