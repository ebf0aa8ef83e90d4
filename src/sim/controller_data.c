#include "sim/controller_data.h"

#include <math.h>
#include <stdlib.h>

#include "base/linear.h"
#include "expr/calculus.h"

size_t controller_node_size(const ControllerShape *shape)
{
    return shape->state_size + shape->input_count + shape->input_count * shape->state_size;
}

Controller *controller_create(ControllerShape shape, Error *error)
{
    Controller *controller = calloc(1, sizeof *controller);
    if (!controller) {
        (void)error_no_memory(error);
        return NULL;
    }
    atomic_init(&controller->references, 1);
    controller->shape = shape;
    Arena *arena = &controller->arena;
    controller->goal = ARENA_NEW(arena, double, shape.state_size);
    controller->drift = ARENA_NEW(arena, double, shape.state_size);
    controller->can_fall = ARENA_NEW(arena, double, shape.state_size);
    controller->steady = ARENA_NEW(arena, double, shape.input_count);
    controller->kick = ARENA_NEW(arena, double, shape.input_count);
    controller->actuators = ARENA_NEW(arena, double, shape.input_count);
    controller->low = ARENA_NEW(arena, double, shape.input_count);
    controller->high = ARENA_NEW(arena, double, shape.input_count);
    controller->gain = ARENA_NEW(arena, double, (shape.input_count * shape.state_size));
    controller->nodes = ARENA_NEW(arena, double, (shape.node_count * controller_node_size(&shape)));
    if (arena->failed) {
        controller_release(controller);
        (void)error_no_memory(error);
        return NULL;
    }
    return controller;
}

bool controller_add_design(Controller *controller, size_t parameter_count)
{
    controller->design_count = parameter_count;
    controller->design = ARENA_NEW(&controller->arena, double, parameter_count);
    return !controller->arena.failed;
}

bool controller_add_filter(Controller *controller, size_t sensor_count)
{
    Arena *arena = &controller->arena;
    const size_t size = controller->shape.state_size;
    controller->filter = (KalmanFilter){.sensor_count = sensor_count,
                                        .guess = ARENA_NEW(arena, double, size),
                                        .doubt = ARENA_NEW(arena, double, size),
                                        .process = ARENA_NEW(arena, double, size),
                                        .variance = ARENA_NEW(arena, double, sensor_count)};
    return !arena->failed;
}

bool controller_add_paths(Controller *controller)
{
    controller->paths = ARENA_NEW(&controller->arena, const char *, controller->shape.state_size);
    controller->solved_by = ARENA_NEW(&controller->arena, double, controller->shape.state_size);
    return !controller->arena.failed;
}

bool controller_sensor_errors(const Setup *setup, size_t sensor, double *noise, double *step,
                              Error *error)
{
    const Description *description = &setup->model->description;
    const Sensor *declared = &description->sensors[sensor];
    *noise = expr_evaluate(setup->model->graph, declared->noise, setup->parameters);
    *step = expr_evaluate(setup->model->graph, declared->step, setup->parameters);
    return (*noise >= 0 && *step >= 0 && isfinite(*noise + *step)) ||
           error_set(error, ERROR_INPUT,
                     "the noise and the step of the sensor %s must be finite and at least 0",
                     description->outputs[declared->output].label.name);
}

const Controller *controller_retain(const Controller *controller)
{
    if (controller)
        atomic_fetch_add(&((Controller *)controller)->references, 1);
    return controller;
}

void controller_release(const Controller *controller)
{
    Controller *owned = (Controller *)controller;
    if (owned && atomic_fetch_sub(&owned->references, 1) == 1) {
        arena_free(&owned->arena);
        free(owned);
    }
}

bool controller_drifts(const Controller *controller)
{
    return linear_largest(controller->drift, controller->shape.state_size) > 0;
}

const double *controller_design(const Controller *controller)
{
    return controller->design;
}

double controller_rate(const Controller *controller)
{
    return controller->rate;
}

void controller_limits(const Controller *controller, size_t input, double *low, double *high)
{
    *low = controller->low[input];
    *high = controller->high[input];
}
