#include "sim/place.h"

#include "sim/running.h"

static bool stands_at_guard(const Sim *sim)
{
    if (!sim->stepping || !sim->guards.found || sim->guards.jumped)
        return false;
    const EventStep step = stepper_dense_output(sim->phase->stepper);
    return same_instant(sim->time) >= event_step_time(&step, sim->guards.position);
}

SimPlace sim_place(const Sim *sim)
{
    return (SimPlace){sim->phase->system, sim->phase->mode, sim->last_switch,
                      stands_at_guard(sim) ? sim->guards.index : NO_GUARD};
}

void sim_peek_point(const Sim *sim, double time, double *point)
{
    sim_read_raw_point(sim, time, point);
}
