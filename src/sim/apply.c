/* Starting, changing and ending a simulation. A change is prepared on the side, and takes effect
 * only once nothing more can go wrong. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linear.h"
#include "base/number.h"
#include "sim/attitude.h"
#include "sim/running.h"

/* What the simulation is to become. Its point and mode are in the engine. */
typedef struct {
    Setup *setup;
    Engine *engine; /* may be the one in use */
    Phase *phase;
    Control control;
    double work;        /* of the impulses that settled it on its contacts */
    bool restarts;      /* from the set-up in use */
    bool from_settings; /* it starts from the start values */
    AssemblyNote note;
} Change;

static void change_discard(const Sim *sim, Change *change)
{
    if (change->engine != sim->engine)
        engine_destroy(change->engine);
    setup_destroy(change->setup);
    control_stop(&change->control);
}

static bool equip(const Sim *sim, Change *change, const Controller *controller, double time,
                  Error *error)
{
    const bool controlled = controller != NULL;
    if (!control_start(&change->control, controller, change->setup, time, error))
        return false;
    change->engine = sim->engine && engine_fits(sim->engine, change->setup, controlled)
                         ? sim->engine
                         : engine_create(change->setup, controlled, sim->options.compiler, error);
    return change->engine &&
           (!mode_size(&change->engine->terms) || engine_solver(change->engine, error));
}

static bool check_contacts(Engine *engine, Error *error)
{
    if (!mode_size(&engine->terms))
        return true;
    return contact_check(engine->solver, engine->point, engine_gap_rounding(engine, engine->point),
                         error);
}

static bool choose_phase(const Sim *sim, Change *change, Error *error)
{
    Engine *engine = change->engine;
    if (mode_size(&engine->terms)) {
        Switch here = engine_switch(engine, engine->point, engine->mode, NO_GUARD);
        if (!contact_begin(engine->solver, &here, error))
            return error_at_time(error, engine->point[0]);
        change->work = here.work;
    }
    change->phase = engine_phase(engine, engine->mode, sim->phase, error);
    return change->phase != NULL;
}

/* Hands the change to the simulation, and leaves in it what the simulation had. */
static void commit(Sim *sim, Change *change)
{
    if (sim->setup && sim->setup->model != change->setup->model)
        watch_clear(sim);
    const Change old = {
        .setup = sim->setup, .engine = sim->engine, .phase = sim->phase, .control = sim->control};
    sim->note = change->note;
    sim->setup = change->setup;
    sim->engine = change->engine;
    sim->control = change->control;
    sim_enter(sim, change->phase, change->engine->point);
    sim->next_knot = signal_next_knot(sim->setup->signal, sim->time);
    monitor_restart(&sim->monitor, old.engine == sim->engine);
    sim->guards = (EventSearch){0};
    sim->last_switch = -DBL_MAX;
    sim->tally = (SwitchTally){.since = sim->time};
    *change = old;
}

/* A tick that fails here stays due, so the next advance reports it. */
static void tick_now(Sim *sim)
{
    Error ignored;
    sim_tick(sim, &ignored);
}

static bool all_finite(const double *values, size_t count)
{
    return isfinite(linear_largest(values, count));
}

static void put_held_inputs(const Change *change)
{
    Engine *engine = change->engine;
    double value;
    for (size_t i = 0; !engine->controlled && i < change->setup->model->description.input_count;
         i++)
        if (setup_holds_input(change->setup, i, &value))
            engine->point[engine->at.inputs + i] = value;
}

static bool prepare_start(const Sim *sim, Change *change, const Controller *controller, double time,
                          const double *state, double work, Error *error)
{
    const size_t size = change->setup->model->description.variable_count;
    if (!all_finite(state, size) || !isfinite(time) || !isfinite(work))
        return error_set(error, ERROR_INPUT, "the start values must be finite");
    if (!equip(sim, change, controller, time, error))
        return false;
    Engine *engine = change->engine;
    memset(engine->mode, 0, mode_size(&engine->terms));
    system_start_point(engine_system(engine), change->setup, time, state, engine->point);
    put_held_inputs(change);
    if (change->from_settings && engine->equalities)
        setup_mark_given_starts(change->setup, engine->kept);
    engine->point[engine->at.work] = work;
    if (!engine_assemble(engine, change->restarts, &change->note, error))
        return error_prefix(error, "at the start, ");
    /* Edits can move a wall past the start values, and a restart should still work. */
    if (change->restarts)
        engine_separate(engine, engine->point);
    if (!check_contacts(engine, error))
        return error_prefix(error, "at the start, ");
    return choose_phase(sim, change, error);
}

static bool start(Sim *sim, const Setup *setup, const Controller *controller, double time,
                  const double *state, double work, bool restarts, Error *error)
{
    Change change = {.setup = setup_copy(setup, error),
                     .restarts = restarts,
                     .from_settings = state == setup->start};
    const bool ready =
        change.setup && prepare_start(sim, &change, controller, time, state, work, error);
    if (ready) {
        commit(sim, &change);
        sim->counts.impacts = 0;
        sim->gap.kind = ERROR_NONE;
        sim->gap_is_pending = false;
        for (size_t i = 0; i < WATCH_COUNT; i++)
            sim->watches[i].search = (EventSearch){.eager = true};
        tick_now(sim);
    }
    change_discard(sim, &change);
    return ready;
}

Sim *sim_allocate(const SimOptions *options, Error *error)
{
    Sim *sim = calloc(1, sizeof *sim);
    if (!sim)
        (void)error_no_memory(error);
    else if (options)
        sim->options = *options;
    return sim;
}

void sim_destroy(Sim *sim)
{
    if (!sim)
        return;
    watch_clear(sim);
    monitor_restart(&sim->monitor, false);
    control_stop(&sim->control);
    engine_destroy(sim->engine);
    setup_destroy(sim->setup);
    free(sim);
}

Sim *sim_create_at(const Setup *setup, double time, const double *state, double work,
                   const SimOptions *options, Error *error)
{
    Sim *sim = sim_allocate(options, error);
    if (sim && start(sim, setup, NULL, time, state, work, false, error))
        return sim;
    sim_destroy(sim);
    return NULL;
}

Sim *sim_create(const Setup *setup, const SimOptions *options, Error *error)
{
    return sim_create_at(setup, setup_start_time(setup), setup->start, 0, options, error);
}

bool sim_restart_at(Sim *sim, const Setup *setup, double time, const double *state, Error *error)
{
    return start(sim, setup, NULL, time, state, 0, true, error);
}

static bool check_values(const Command *command, size_t count, Error *error)
{
    return (command->value_count == count && all_finite(command->values, count)) ||
           error_set(error, ERROR_INPUT,
                     "a drag or a push needs a finite value for each coordinate");
}

/* What a COMMAND_SET names: a setting, or a part of an orientation, with its new value. */
typedef struct {
    bool is_part;
    size_t index;
    double value;
} Edit;

static bool edit_setup(Setup *setup, const Command *command, Edit *edit, Error *error)
{
    switch (command->kind) {
    case COMMAND_SET:
        edit->is_part = attitude_find(&setup->model->description, command->name, &edit->index);
        if (edit->is_part)
            return attitude_set_start(setup, edit->index, command->text, &edit->value, error);
        return setup_find(setup, command->name, &edit->index, error) &&
               setup_set(setup, edit->index, command->text, error);
    case COMMAND_METHOD:
        setup->integration = command->integration;
        return true;
    case COMMAND_HOLD:
        setup->holds_inputs = true;
        return true;
    case COMMAND_CONTROL:
        return true;
    default:
        return check_values(command, setup->model->description.coordinate_count, error);
    }
}

/* A body that is turned into what it rests on is lifted clear. */
static bool set_part(Change *change, const Edit *edit, Error *error)
{
    Engine *engine = change->engine;
    const Description *description = &change->setup->model->description;
    attitude_write(description, engine->point + engine->at.state, edit->index, edit->value);
    const size_t first = description->orientations[edit->index / ORIENTATION_PARTS].coordinate;
    for (size_t i = first; i < first + 4; i++)
        engine->kept[i] = engine->kept[description->coordinate_count + i] = true;
    if (!engine_assemble(engine, false, &change->note, error))
        return false;
    engine_separate(engine, engine->point);
    return check_contacts(engine, error);
}

static bool set_value(Change *change, const Edit *edit, Error *error)
{
    if (edit->is_part)
        return set_part(change, edit, error);
    const size_t setting = edit->index;
    Engine *engine = change->engine;
    size_t index;
    const SettingKind kind = setup_kind(change->setup, setting, &index);
    if (kind == SETTING_START) {
        engine->point[engine->at.state + index] = change->setup->start[index];
        if (index < engine->terms.coordinates)
            engine->point[engine->at.turns + index] = 0;
        engine->kept[index] = engine->equalities != NULL;
    }
    if (!engine_assemble(engine, kind == SETTING_PARAMETER, &change->note, error) ||
        (kind == SETTING_START && !engine_reconcile_start(engine, change->setup, index, error)))
        return false;
    if (check_contacts(engine, error))
        return true;
    /* A floor that is raised, or a string that is shortened, takes along what rests on it. */
    Error ignored;
    return kind == SETTING_PARAMETER && mode_has_resting(&engine->terms, engine->mode) &&
           contact_project(engine->solver, engine->point, engine->mode, &ignored) &&
           check_contacts(engine, error);
}

static bool place(Change *change, const double *target, Error *error)
{
    Engine *engine = change->engine;
    const size_t n = engine->terms.coordinates;
    double *state = engine->point + engine->at.state;
    memcpy(state, engine_whole_state(engine, engine->point), n * sizeof *state);
    memset(state + n, 0, n * sizeof *state);
    memset(engine->point + engine->at.turns, 0, n * sizeof *state);
    if (engine->terms.contacts)
        contact_move(engine->solver, engine->point, target,
                     engine_gap_rounding(engine, engine->point));
    else
        memcpy(state, target, n * sizeof *state);
    if (!engine_assemble(engine, true, &change->note, error))
        return false;
    const size_t first = change->setup->model->description.parameter_count;
    for (size_t i = 0; i < 2 * n; i++)
        if (!setup_set(change->setup, first + i, number_text(state[i]).text, error))
            return false;
    return check_contacts(engine, error);
}

static bool push(Engine *engine, const double *impulses, Error *error)
{
    ContactSolver *solver = engine_solver(engine, error);
    return solver && contact_push(solver, engine->point, impulses, error);
}

/* Brings over what the simulation has at the reading point. */
static bool carry_over(Sim *sim, Change *change, const Command *command, Error *error)
{
    const Controller *controller =
        command->kind == COMMAND_CONTROL ? command->controller : sim->control.controller;
    if (!equip(sim, change, controller, sim->time, error) ||
        !sim_read_point(sim, sim->time, sim->engine->point, error))
        return false;
    Engine *engine = change->engine;
    memmove(engine->point, sim->engine->point, engine->at.count * sizeof *engine->point);
    memcpy(engine->mode, sim->phase->mode, mode_size(&engine->terms));
    if (!controller) {
        memset(engine->point + engine->at.inputs, 0,
               (engine->at.count - engine->at.inputs) * sizeof *engine->point);
    } else if (command->kind != COMMAND_CONTROL ||
               controller_continues(controller, sim->control.controller)) {
        change->control.next_tick = sim->control.next_tick;
        memcpy(change->control.memory, sim->control.memory,
               controller_memory_size(controller) * sizeof(double));
    } else if (sim->control.controller) {
        controller_inherit(controller, change->control.memory, sim->control.controller,
                           sim->control.memory);
    }
    put_held_inputs(change);
    signal_read_piece(change->setup->signal, sim->time, engine->point + engine->at.signal);
    return true;
}

static bool read_energy(Engine *engine, Phase *phase, double *energy, Error *error)
{
    const double *columns = engine_columns(engine, phase, engine->point, error);
    if (columns)
        *energy = column_value(columns, columns_of(engine->setup->model).energy);
    return columns != NULL;
}

/* The user's hand does the work of an edit, which only a difference of energies can measure. */
static bool prepare_edit(Sim *sim, Change *change, const Command *command, const Edit *edit,
                         Error *error)
{
    Engine *engine = change->engine;
    double before, after;
    if (!read_energy(sim->engine, sim->phase, &before, error))
        return false;
    const bool edited = command->kind == COMMAND_SET     ? set_value(change, edit, error)
                        : command->kind == COMMAND_PLACE ? place(change, command->values, error)
                                                         : push(engine, command->values, error);
    if (!edited || !choose_phase(sim, change, error) ||
        !read_energy(engine, change->phase, &after, error))
        return false;
    change->work = isfinite(before) ? after - before : 0;
    return (all_finite(engine->point, engine->at.count) &&
            (isfinite(engine->point[engine->at.work] + change->work))) ||
           error_set(error, ERROR_INPUT, "that would leave the energy infinite or undefined");
}

static bool prepare_change(Sim *sim, Change *change, const Command *command, Error *error)
{
    Edit edit = {0};
    if (!edit_setup(change->setup, command, &edit, error) ||
        !carry_over(sim, change, command, error))
        return false;
    if (command->kind == COMMAND_METHOD || command->kind == COMMAND_CONTROL ||
        command->kind == COMMAND_HOLD)
        return choose_phase(sim, change, error);
    return prepare_edit(sim, change, command, &edit, error);
}

/* Whether the command only gives a held input another number, with no switch due that it could
 * affect. */
static bool changes_held_input(const Sim *sim, const Command *command, size_t *input, double *value)
{
    if (command->kind != COMMAND_SET || !command->text || !sim->setup->holds_inputs ||
        sim->control.controller || (sim->stepping && sim->guards.found))
        return false;
    const Description *description = &sim->setup->model->description;
    for (*input = 0; *input < description->input_count; ++*input)
        if (!strcmp(description->inputs[*input].label.name, command->name))
            return setup_holds_input(sim->setup, *input, value) &&
                   number_parse(command->text, value);
    return false;
}

/* The quick way, for a loop. It changes nothing if the mode would have to be chosen again. */
static bool carry_on_with_input(Sim *sim, size_t input, const char *text, double value)
{
    double *point = sim->engine->point;
    Error ignored;
    if (!sim_read_point(sim, sim->time, point, &ignored))
        return false;
    point[sim->engine->at.inputs + input] = value;
    if (phase_fallen_guard(sim->phase, point) != NO_GUARD ||
        !setup_replace_text(sim->setup, setup_input_setting(sim->setup, input), text, &ignored))
        return false;
    sim->note.text[0] = 0;
    sim_carry_on(sim, point);
    return true;
}

bool sim_apply(Sim *sim, Command *command, Error *error)
{
    command->time = sim->time;
    size_t input;
    double value;
    if (changes_held_input(sim, command, &input, &value) &&
        carry_on_with_input(sim, input, command->text, value))
        return true;
    if (command->kind == COMMAND_LOAD)
        return start(sim, command->setup, NULL, setup_start_time(command->setup),
                     command->setup->start, 0, command->setup == sim->setup, error);
    if (command->kind == COMMAND_RESTART)
        return start(sim, sim->setup, sim->control.controller, setup_start_time(sim->setup),
                     sim->setup->start, 0, true, error);

    Change change = {.setup = setup_copy(sim->setup, error)};
    const bool ready = change.setup && prepare_change(sim, &change, command, error);
    if (ready) {
        change.engine->point[change.engine->at.work] += change.work;
        commit(sim, &change);
        sim_announce_modes(sim, change.phase->mode, sim->phase->mode);
        tick_now(sim);
    }
    change_discard(sim, &change);
    return ready;
}
