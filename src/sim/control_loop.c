#include "sim/control_loop.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Moves `next_tick` to the first that is not before `time`. */
static void schedule(Control *control, double time)
{
    /* The product may round either way, so start below it. */
    control->next_tick = fmax(floor(time * controller_rate(control->controller)) - 1, 0);
    for (int i = 0; i < 3 && control_tick_time(control) < time; i++)
        control->next_tick++;
}

bool control_start(Control *control, const Controller *controller, const Setup *setup, double time,
                   Error *error)
{
    *control = (Control){0};
    if (!controller)
        return true;
    control->controller = controller_retain(controller);
    schedule(control, time);
    control->memory = calloc(controller_memory_size(controller) + 1, sizeof *control->memory);
    const Description *description = &setup->model->description;
    control->room = calloc(description->variable_count + description_reading_count(description),
                           sizeof *control->room);
    if (!control->memory || !control->room)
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
    free(control->room);
    *control = (Control){0};
}

double control_tick_time(const Control *control)
{
    return control->controller ? control->next_tick / controller_rate(control->controller)
                               : INFINITY;
}

bool control_act(Control *control, const System *system, Kernel *sensed, double *point,
                 Error *error)
{
    const Description *description = &system->model->description;
    const PointLayout *at = &system->at;
    /* The sensors see the efforts of the tick before, as those of a rig do. */
    if (sensed) {
        kernel_run(sensed, point, control->room);
        memcpy(point + at->readings, control->room, (at->signal - at->readings) * sizeof *point);
    }
    system_whole_state(system, point, control->room);
    const ControlTick tick = {point[0], control->room, point + at->readings, control->memory,
                              point + at->inputs};
    if (!controller_tick(control->run, tick, error))
        return false;
    for (size_t i = 0; i < description->input_count; i++)
        if (!isfinite(tick.held[i]))
            return error_set(error, ERROR_FAILED, "the controller's output for %s is not finite",
                             description->inputs[i].label.name);
    schedule(control, nextafter(tick.time, INFINITY));
    if (control_tick_time(control) <= tick.time)
        return error_set(error, ERROR_FAILED, "the controller's ticks are too close to tell apart");
    return true;
}
