/* Taking a checkpoint at the start of the current step, and going on from one. Traces keep these
 * fields for good: add new ones, but change none. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "sim/answers.h"
#include "sim/running.h"

enum {
    EVENT_NUMBERS = 4,
    POINT_FIELDS = 7,
    /* Bounds the search of a step that a damaged checkpoint has made absurdly long. */
    MAX_RESUMPTIONS = 100000
};

/* The stepper's memory, which opens with a point, cut into named fields. */
typedef struct {
    const char *name;
    size_t from, to;
} Slice;

static void slice_memory(const Sim *sim, Slice slices[POINT_FIELDS])
{
    const PointLayout *at = &sim->engine->at;
    const Slice all[POINT_FIELDS] = {
        {"start", 0, at->state},
        {"state", at->state, at->work},
        {"work", at->work, at->turns},
        {"turns", at->turns, at->tuning},
        {"tuning", at->tuning, at->inputs},
        {"held", at->inputs, at->count},
        {"memory", at->count, stepper_memory_size(sim->phase->stepper)},
    };
    memcpy(slices, all, sizeof all);
}

/* A checkpoint stores a number for each row (a contact's or a slip's RowState, and a friction's
 * direction), then the sign of each friction's load, which is 0 if it is off, and then, if any
 * contact is rough, the share of each contact and slip. */
static size_t stored_mode_size(const TermLayout *layout)
{
    return layout->rows + layout->frictions + (layout->slips ? layout->multipliers : 0);
}

static void store_mode(const Engine *engine, const Mode *mode, double *numbers)
{
    const TermLayout *layout = &engine->terms;
    double *signs = numbers + layout->rows, *shares = signs + layout->frictions;
    for (size_t i = 0; i < layout->multipliers; i++) {
        numbers[i] = mode[i].state;
        if (layout->slips)
            shares[i] = mode[i].share;
    }
    for (size_t j = 0; j < layout->frictions; j++) {
        numbers[layout->multipliers + j] = mode_direction(mode[layout->multipliers + j]);
        signs[j] = mode[layout->multipliers + j].load_sign;
    }
}

static bool is_sign(double number)
{
    return number == 0 || fabs(number) == 1;
}

static bool load_mode(const Engine *engine, const double *numbers, Mode *mode)
{
    const TermLayout *layout = &engine->terms;
    const double *signs = numbers + layout->rows, *shares = signs + layout->frictions;
    for (size_t i = 0; i < layout->multipliers; i++) {
        if (numbers[i] < ROW_FREE || numbers[i] > ROW_LEANS || numbers[i] != floor(numbers[i]))
            return false;
        mode[i] = (Mode){(RowState)numbers[i], 0, layout->slips ? shares[i] : 0};
        if (i < layout->contacts && mode[i].state > ROW_HOLDS &&
            !(layout->slips && mode[i].state == ROW_LEANS))
            return false;
    }
    for (size_t j = 0; j < layout->frictions; j++) {
        const double direction = numbers[layout->multipliers + j];
        if (!is_sign(direction) || !is_sign(signs[j]))
            return false;
        mode[layout->multipliers + j] =
            (Mode){signs[j] != 0 ? mode_friction_state(direction) : ROW_FREE, (int)signs[j], 0};
    }
    return true;
}

static bool add_fields(const Sim *sim, Checkpoint *checkpoint, Error *error)
{
    const size_t modes = stored_mode_size(&sim->engine->terms);
    double *memory =
        ARENA_NEW(&checkpoint->arena, double, stepper_memory_size(sim->phase->stepper));
    double *mode = ARENA_NEW(&checkpoint->arena, double, modes);
    if (checkpoint->arena.failed)
        return error_no_memory(error);
    stepper_save(sim->phase->stepper, memory);
    Slice slices[POINT_FIELDS];
    slice_memory(sim, slices);
    for (const Slice *slice = slices; slice < slices + POINT_FIELDS; slice++)
        if ((slice->to > slice->from || strcmp(slice->name, "tuning") != 0) &&
            !checkpoint_add_field(checkpoint, slice->name, memory + slice->from,
                                  slice->to - slice->from, error))
            return false;

    store_mode(sim->engine, sim->phase->mode, mode);
    const bool in_step =
        stepper_start_time(sim->phase->stepper) < stepper_time(sim->phase->stepper);
    const double impacts = (double)sim->counts.impacts;
    const double events[EVENT_NUMBERS] = {in_step ? sim->first_reach : sim->guards.reach,
                                          sim->tally.count, sim->tally.since,
                                          sim->guards.tolerance_factor};
    if (modes && !(checkpoint_add_field(checkpoint, "mode", mode, modes, error) &&
                   checkpoint_add_field(checkpoint, "events", events, EVENT_NUMBERS, error) &&
                   checkpoint_add_field(checkpoint, "impacts", &impacts, 1, error)))
        return false;
    if (sim->setup->holds_inputs &&
        !checkpoint_add_field(checkpoint, "holding", &(double){1}, 1, error))
        return false;
    const Control *control = &sim->control;
    return !control->controller ||
           (checkpoint_add_field(checkpoint, "tick", &control->next_tick, 1, error) &&
            checkpoint_add_field(checkpoint, "control", control->memory,
                                 controller_memory_size(control->controller), error));
}

bool sim_checkpoint(const Sim *sim, Checkpoint *checkpoint, Error *error)
{
    *checkpoint = (Checkpoint){.setup = setup_copy(sim->setup, error), .time = sim->time};
    if (sim->control.controller)
        checkpoint->controller = controller_retain(sim->control.controller);
    if (checkpoint->setup && add_fields(sim, checkpoint, error))
        return true;
    checkpoint_free(checkpoint);
    return false;
}

static bool refuse(const char *name, Error *error)
{
    return error_set(error, ERROR_INPUT, "the checkpoint's \"%s\" does not fit the model", name);
}

/* A field with no numbers may be left out, and fields of other names are ignored. */
static bool read_field(const Checkpoint *checkpoint, const char *name, double *values, size_t count,
                       Error *error)
{
    for (size_t i = 0; i < checkpoint->field_count; i++) {
        const CheckpointField *field = &checkpoint->fields[i];
        if (strcmp(field->name, name) != 0)
            continue;
        if (field->count != count)
            return refuse(name, error);
        for (size_t k = 0; k < count; k++) {
            if (!isfinite(field->values[k]))
                return refuse(name, error);
            values[k] = field->values[k];
        }
        return true;
    }
    return count == 0 || refuse(name, error);
}

static bool restore_mode(Sim *sim, const Checkpoint *checkpoint, Arena *scratch, Error *error)
{
    Engine *engine = sim->engine;
    const size_t modes = stored_mode_size(&engine->terms);
    double *mode = ARENA_NEW(scratch, double, modes), events[EVENT_NUMBERS], impacts;
    if (!mode)
        return error_no_memory(error);
    if (!modes)
        return true;
    if (!read_field(checkpoint, "mode", mode, modes, error) ||
        !read_field(checkpoint, "events", events, EVENT_NUMBERS, error) ||
        !read_field(checkpoint, "impacts", &impacts, 1, error))
        return false;
    if (!load_mode(engine, mode, engine->mode))
        return refuse("mode", error);
    if (impacts < 0 || impacts > 0x1p53)
        return refuse("impacts", error);
    sim->counts.impacts = (uint64_t)impacts;
    sim->guards.reach = events[0];
    sim->guards.tolerance_factor = fmax(events[3], 0);
    sim->tally = (SwitchTally){events[1], events[2]};
    return engine_solver(engine, error) != NULL;
}

static bool restore_stepper(Sim *sim, const Checkpoint *checkpoint, Arena *scratch, Error *error)
{
    if (!(sim->phase = engine_phase(sim->engine, sim->engine->mode, NULL, error)))
        return false;
    phase_take_up(sim->phase);
    double *memory = ARENA_NEW(scratch, double, stepper_memory_size(sim->phase->stepper));
    if (!memory)
        return error_no_memory(error);
    Slice slices[POINT_FIELDS];
    slice_memory(sim, slices);
    for (const Slice *slice = slices; slice < slices + POINT_FIELDS; slice++)
        if (!read_field(checkpoint, slice->name, memory + slice->from, slice->to - slice->from,
                        error))
            return false;
    stepper_forget(sim->phase->stepper);
    sim->evaluations_before = stepper_counts(sim->phase->stepper).evaluations;
    stepper_restore(sim->phase->stepper, memory);
    sim->time = stepper_time(sim->phase->stepper);
    sim->last_switch = -DBL_MAX;
    /* A knot at this very time may not have been taken up yet, which the piece's start tells. */
    const Signal *signal = sim->setup->signal;
    sim->next_knot = signal ? signal_next_knot(signal, memory[sim->engine->at.signal]) : INFINITY;
    return (checkpoint->time >= sim->time && isfinite(checkpoint->time)) || refuse("start", error);
}

static bool restore_control(Sim *sim, const Checkpoint *checkpoint, Error *error)
{
    Control *control = &sim->control;
    return !checkpoint->controller ||
           (control_start(control, checkpoint->controller, sim->setup, 0, error) &&
            read_field(checkpoint, "tick", &control->next_tick, 1, error) &&
            read_field(checkpoint, "control", control->memory,
                       controller_memory_size(control->controller), error));
}

/* Takes the step again, as far as the reading point. */
static bool resume(Sim *sim, double time, Error *error)
{
    if (time == sim->time)
        return true;
    SimStatus status = SIM_BUSY;
    for (int i = 0; status == SIM_BUSY && sim->counts.steps <= 1 && i < MAX_RESUMPTIONS; i++)
        status = sim_advance(sim, time, 1, error);
    return status == SIM_REACHED || (sim->time == time && sim_awaits_answer(sim)) ||
           error_set(error, ERROR_INPUT, "the checkpoint's step does not reach its time");
}

static bool restore_engine(Sim *sim, const Checkpoint *checkpoint, Sim *spent, Error *error)
{
    const bool controlled = checkpoint->controller != NULL;
    for (size_t i = 0; i < checkpoint->field_count; i++)
        sim->setup->holds_inputs |= !strcmp(checkpoint->fields[i].name, "holding");
    if (!spent || !engine_fits(spent->engine, sim->setup, controlled)) {
        sim->engine = engine_create(sim->setup, controlled, sim->options.compiler, error);
        return sim->engine != NULL;
    }
    watch_clear(spent);
    sim->engine = spent->engine;
    sim->monitor.energy = spent->monitor.energy;
    spent->engine = NULL;
    spent->monitor.energy = NULL;
    return true;
}

Sim *sim_restore(const Checkpoint *checkpoint, const SimOptions *options, Error *error)
{
    return sim_restore_reusing(checkpoint, options, NULL, error);
}

Sim *sim_restore_reusing(const Checkpoint *checkpoint, const SimOptions *options, Sim *spent,
                         Error *error)
{
    SimOptions quiet = options ? *options : (SimOptions){0};
    quiet.on_notice = NULL;
    Sim *sim = sim_allocate(&quiet, error);
    Arena scratch = {0};
    const bool restored = sim && (sim->setup = setup_copy(checkpoint->setup, error)) &&
                          restore_engine(sim, checkpoint, spent, error) &&
                          restore_mode(sim, checkpoint, &scratch, error) &&
                          restore_stepper(sim, checkpoint, &scratch, error) &&
                          restore_control(sim, checkpoint, error) &&
                          resume(sim, checkpoint->time, error);
    arena_free(&scratch);
    sim_destroy(spent);
    if (!restored) {
        sim_destroy(sim);
        return NULL;
    }
    if (options)
        sim->options = *options;
    return sim;
}
