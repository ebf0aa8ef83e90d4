#include "sim/controller_data.h"

#include <stdlib.h>

#include "base/linear.h"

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

double controller_rate(const Controller *controller)
{
    return controller->rate;
}

void controller_limits(const Controller *controller, size_t input, double *low, double *high)
{
    *low = controller->low[input];
    *high = controller->high[input];
}
