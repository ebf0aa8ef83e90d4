/* When a controller acts, and when a signal moves on to its next piece. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/running.h"

bool control_start(Control *control, const Controller *controller, const Setup *setup, double time,
                   Error *error)
{
    *control = (Control){0};
    if (!controller)
        return true;
    control->controller = controller_retain(controller);
    control_schedule(control, time);
    control->memory = calloc(controller_memory_size(controller) + 1, sizeof *control->memory);
    if (!control->memory)
        return error_no_memory(error);
    control->run = controller_run_create(controller, setup, error);
    return control->run != NULL;
}

void control_stop(Control *control)
{
    if (control->controller) {
        controller_run_destroy(control->run);
        controller_release(control->controller);
    }
    free(control->memory);
    *control = (Control){0};
}

double control_tick_time(const Control *control)
{
    return control->controller ? control->next_tick / controller_rate(control->controller)
                               : INFINITY;
}

void control_schedule(Control *control, double time)
{
    /* The product may round either way, so start below it. */
    control->next_tick = fmax(floor(time * controller_rate(control->controller)) - 1, 0);
    for (int i = 0; i < 3 && control_tick_time(control) < time; i++)
        control->next_tick++;
}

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
    if (!read_exact_values(sim, point, error) || !controller_tick(control->run, tick, error))
        return false;
    const Description *description = &sim->setup->model->description;
    for (size_t i = 0; i < description->input_count; i++)
        if (!isfinite(held[i]))
            return error_set(error, ERROR_FAILED, "the controller's output for %s is not finite",
                             description->inputs[i].label.name);
    control_schedule(control, nextafter(sim->time, INFINITY));
    if (control_tick_time(control) <= sim->time)
        return error_set(error, ERROR_FAILED, "the controller's ticks are too close to tell apart");
    return true;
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
