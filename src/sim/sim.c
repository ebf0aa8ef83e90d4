/* Reading a simulation. Moving it is in advance.c, and changing it in apply.c. */
#include <math.h>
#include <string.h>

#include "sim/running.h"

bool sim_fail(const Sim *sim, Error *error)
{
    error->kind = ERROR_FAILED;
    return error_at_time(error, sim->time);
}

static void read_state(const Sim *sim, double time, double *state)
{
    Stepper *stepper = sim->phase->stepper;
    if (sim->stepping && sim->guards.found) {
        const EventStep step = stepper_dense_output(sim->phase->stepper);
        if (time >= event_step_time(&step, sim->guards.position)) {
            event_step_state(&step, sim->guards.position, state);
            return;
        }
    }
    if (sim->stepping && time < stepper_time(stepper))
        stepper_interpolate(stepper, fmax(time, stepper_start_time(stepper)), state);
    else
        memcpy(state, stepper_state(stepper), sim->phase->integrated * sizeof *state);
}

void sim_read_raw_point(const Sim *sim, double time, double *point)
{
    const size_t first_held = 1 + sim->phase->integrated;
    point[0] = time;
    read_state(sim, time, point + 1);
    memcpy(point + first_held, stepper_held(sim->phase->stepper),
           (sim->engine->at.count - first_held) * sizeof *point);
}

static bool project_onto_contacts(const Sim *sim, double *point, Error *error)
{
    Engine *engine = sim->engine;
    const Phase *phase = sim->phase;
    return (!phase->has_resting || contact_project(engine->solver, point, phase->mode, error)) &&
           (sim->guards.tolerance_factor == 0 ||
            contact_separate(engine->solver, point, engine_gap_rounding(engine, point), error));
}

/* The contacts' move keeps to the constraints to first order, and what that leaves is so slight
 * that mending it does not disturb the contacts. */
static bool project(const Sim *sim, double *point, Error *error)
{
    return engine_project(sim->engine, sim->phase, point, error) &&
           project_onto_contacts(sim, point, error) &&
           (!sim->phase->has_resting || engine_project(sim->engine, sim->phase, point, error));
}

/* Projecting across a discontinuity would put the body on a piece that it does not rest on. */
static bool project_within_piece(const Sim *sim, double *point, Error *error)
{
    Engine *engine = sim->engine;
    if (sim_ends_at_jump(sim)) {
        const EventStep step = stepper_dense_output(sim->phase->stepper);
        if (same_instant(point[0]) >= event_step_time(&step, sim->guards.position))
            return true;
    }
    const size_t bytes = engine->at.count * sizeof *point;
    memcpy(engine->spare_point, point, bytes);
    if (!project(sim, point, error))
        return false;
    if (discontinuities_lie_between(sim->phase->discontinuities, engine->spare_point, point))
        memcpy(point, engine->spare_point, bytes);
    return true;
}

bool sim_read_point(Sim *sim, double time, double *point, Error *error)
{
    sim_read_raw_point(sim, time, point);
    return !sim->stepping || (sim->phase->discontinuities ? project_within_piece(sim, point, error)
                                                          : project(sim, point, error));
}

static const double *read_columns(Sim *sim, double time, Error *error)
{
    return sim_read_point(sim, time, sim->engine->point, error)
               ? engine_columns(sim->engine, sim->phase, sim->engine->point, error)
               : NULL;
}

static bool fail_column(const Sim *sim, size_t column, double value, Error *error)
{
    const Model *model = sim->setup->model;
    StepFailure singular = {.cause = STEP_SINGULAR};
    if (engine_is_singular(sim->engine, sim->phase, sim->engine->point, &singular.index))
        step_failure_describe(&singular, model->description.variables[singular.index].label.name,
                              error);
    else
        error_format(error, ERROR_FAILED, "%s is %s", column_label(model, column).name,
                     isnan(value) ? "undefined" : "infinite");
    error->kind = ERROR_FAILED;
    return error_at_time(error, sim->engine->point[0]);
}

void sim_require_outputs(Sim *sim, const size_t *columns, size_t count)
{
    sim->reads_few_outputs = true;
    sim->required = columns;
    sim->required_count = count;
}

static bool is_required(const Sim *sim, size_t column)
{
    for (size_t i = 0; i < sim->required_count; i++)
        if (sim->required[i] == column)
            return true;
    return !sim->reads_few_outputs || column < columns_of(sim->setup->model).outputs;
}

bool sim_show_monitor(Sim *sim, Error *error)
{
    sim_read_raw_point(sim, sim->time, sim->engine->point);
    return monitor_read(&sim->monitor, sim->setup->model, sim->phase->system, sim->phase->stepper,
                        sim->engine->point, error);
}

/* A monitor that has read once needs no more memory. */
const char *sim_take_warning(Sim *sim)
{
    Monitor *monitor = &sim->monitor;
    Error ignored;
    if (monitor->has_balance)
        (void)sim_show_monitor(sim, &ignored);
    const bool has_warning = monitor->is_pending, has_gap = sim->gap_is_pending;
    monitor->is_pending = sim->gap_is_pending = false;
    if (has_warning && has_gap)
        error_format_prefix(&monitor->warning, "%s; and ", sim->gap.message);
    if (has_warning || has_gap)
        return has_warning ? monitor->warning.message : sim->gap.message;
    return sim->control.run ? controller_take_warning(sim->control.run) : NULL;
}

/* The columns a moment after the engine's point. A few of Euler's steps let a motion that starts
 * from rest reach every entry. */
static const double *columns_just_after(Sim *sim, Error *error)
{
    enum { STEPS = 4 };
    const double share_of_run = 1e-9, duration = sim->options.duration;
    Engine *engine = sim->engine;
    const System *system = sim->phase->system;
    Kernel *kernel = system_kernel(system, system->rates, system->size, error);
    if (!kernel)
        return NULL;
    double *point = engine->spare_point, *rates = engine->whole_state;
    memcpy(point, engine->point, engine->at.count * sizeof *point);
    const double h = share_of_run * (point[0] > 0                         ? point[0]
                                     : duration > 0 && isfinite(duration) ? duration
                                                                          : METHOD_USUAL_DURATION);
    for (size_t step = 0; step < STEPS; step++) {
        kernel_run(kernel, point, rates);
        point[0] += h;
        for (size_t i = 0; i < system->size; i++)
            point[engine->at.state + i] += h * rates[i];
    }
    kernel_destroy(kernel);
    return engine_columns(engine, sim->phase, point, error);
}

/* Empties a cell that is not finite, if it is an output that is so at this instant only. */
static bool leave_gap(Sim *sim, size_t column, double *cell, Error *error)
{
    const Model *model = sim->setup->model;
    if (column < columns_of(model).outputs)
        return fail_column(sim, column, *cell, error);
    const double *later = columns_just_after(sim, error);
    if (!later)
        return sim_fail(sim, error);
    if (!isfinite(later[column]))
        return fail_column(sim, column, *cell, error);
    if (sim->gap.kind == ERROR_NONE) {
        column_describe_gap(model, column, sim->engine->point[0], &sim->gap);
        sim->gap_is_pending = true;
    }
    *cell = NAN;
    return true;
}

static bool read_row(Sim *sim, double time, bool allows_gaps, double *row, Error *error)
{
    const double *columns = read_columns(sim, time, error);
    if (!columns)
        return sim_fail(sim, error);
    const size_t count = columns_of(sim->setup->model).count;
    for (size_t i = 0; !allows_gaps && i < count; i++)
        if (!isfinite(columns[i]) && is_required(sim, i))
            return fail_column(sim, i, columns[i], error);
    /* Adding zero turns -0 into 0. */
    for (size_t i = 0; i < count; i++)
        row[i] = columns[i] + 0.0;
    for (size_t i = 0; allows_gaps && i < count; i++)
        if (!isfinite(row[i]) && is_required(sim, i) && !leave_gap(sim, i, &row[i], error))
            return false;
    return true;
}

bool sim_peek_row(Sim *sim, double time, double *row, Error *error)
{
    return read_row(sim, time, false, row, error);
}

bool sim_read_row(Sim *sim, double *row, Error *error)
{
    return read_row(sim, sim->time, sim->options.allows_gaps, row, error);
}

double sim_time(const Sim *sim)
{
    return sim->time;
}

const Setup *sim_setup(const Sim *sim)
{
    return sim->setup;
}

const Method *sim_method(const Sim *sim)
{
    return stepper_method(sim->phase->stepper);
}

const char *sim_assembly_note(const Sim *sim)
{
    return sim->note.text[0] ? sim->note.text : NULL;
}

SimCounts sim_counts(const Sim *sim)
{
    SimCounts counts = sim->counts;
    counts.evaluations += stepper_counts(sim->phase->stepper).evaluations - sim->evaluations_before;
    return counts;
}

const Controller *sim_controller(const Sim *sim)
{
    return sim->control.controller;
}

const char *sim_controller_phase(const Sim *sim)
{
    const Control *control = &sim->control;
    return control->controller ? controller_phase(control->controller, control->memory) : NULL;
}

const double *sim_controller_effort(const Sim *sim)
{
    return stepper_held(sim->phase->stepper) +
           (sim->engine->at.inputs - 1 - sim->phase->integrated);
}

FrictionState sim_friction_state(Sim *sim, size_t friction, double *load)
{
    const Model *model = sim->setup->model;
    const ConstraintRow row = row_of_kind(&model->description, ROW_FRICTION, friction);
    const Mode mode = sim->phase->mode[row.number];
    const Columns at = columns_of(model);
    Error ignored;
    const double *columns = read_columns(sim, sim->time, &ignored);
    if (load)
        *load =
            columns && isfinite(columns[at.count + friction]) ? columns[at.count + friction] : 0;
    if (mode.state == ROW_FREE)
        return FRICTION_ABSENT;
    /* Pressed against a wall, a body is in a sliding mode and yet at rest. */
    const size_t velocity = model->description.coordinate_count + row.coordinate;
    const bool blocked = sim->phase->has_resting && columns && columns[at.state + velocity] == 0;
    return mode_holds(mode) || blocked ? FRICTION_STUCK : FRICTION_SLIDING;
}
