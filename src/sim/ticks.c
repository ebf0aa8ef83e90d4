/* When a controller acts, and when a signal moves on to its next piece. */
#include <math.h>

#include "sim/running.h"

static bool run_controller(Sim *sim, double *point, Error *error)
{
    Phase *phase = sim->phase;
    const System *system = phase->system;
    const size_t readings = system->at.signal - system->at.readings;
    if (readings && !phase->sensed &&
        !(phase->sensed = system_kernel(system, system->sensed, readings, error)))
        return false;
    return control_act(&sim->control, system, phase->sensed, point, error);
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
    /* A new output may lift a body or break its friction there and then. */
    const size_t guard = phase_fallen_guard(sim->phase, point);
    return guard == NO_GUARD || sim_switch_mode(sim, point, guard, error);
}
