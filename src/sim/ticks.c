/* When a controller acts, and when a signal moves on to its next piece. */
#include <math.h>
#include <string.h>

#include "sim/running.h"

/* A new output may lift a body or break its friction there and then. */
static bool answer_tick(Sim *sim, double *point, Error *error)
{
    if (!sim->phase->guards)
        return true;
    const EventValue *guards = phase_guard_values(sim->phase, point);
    for (size_t i = 0; i < event_functions_count(sim->phase->guards); i++)
        if (guards[i].value < -2 * guards[i].rounding)
            return sim_switch_mode(sim, point, i, error);
    return true;
}

/* The sensors see the efforts of the tick before, as those of a rig do. */
static bool read_exact_values(Sim *sim, double *point, Error *error)
{
    Engine *engine = sim->engine;
    Phase *phase = sim->phase;
    const size_t count = engine->at.signal - engine->at.readings;
    if (count == 0)
        return true;
    if (!phase->sensed &&
        !(phase->sensed = system_kernel(phase->system, phase->system->sensed, count, error)))
        return false;
    kernel_run(phase->sensed, point, engine->spare_point);
    memcpy(point + engine->at.readings, engine->spare_point, count * sizeof *point);
    return true;
}

static bool run_controller(Sim *sim, double *point, Error *error)
{
    Control *control = &sim->control;
    Engine *engine = sim->engine;
    double *held = point + engine->at.inputs;
    const ControlTick tick = {sim->time, engine_whole_state(engine, point),
                              point + engine->at.readings, control->memory, held};
    return read_exact_values(sim, point, error) &&
           control_act(control, &sim->setup->model->description, tick, error);
}

double sim_tick_time(const Sim *sim)
{
    const double tick = control_tick_time(&sim->control);
    return tick < sim->next_knot ? tick : sim->next_knot;
}

bool sim_tick(Sim *sim, Error *error)
{
    if (sim_tick_time(sim) > sim->time)
        return true;
    double *point = sim->engine->point;
    if (!sim_read_point(sim, sim->time, point, error) ||
        (control_tick_time(&sim->control) <= sim->time && !run_controller(sim, point, error)))
        return false;
    if (sim->next_knot <= sim->time) {
        signal_read_piece(sim->setup->signal, sim->time, point + sim->engine->at.signal);
        sim->next_knot = signal_next_knot(sim->setup->signal, sim->time);
    }
    stepper_hold(sim->phase->stepper, point + 1 + sim->phase->integrated);
    return answer_tick(sim, point, error);
}
