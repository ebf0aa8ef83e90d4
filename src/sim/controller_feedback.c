/* The linear laws: balancing at a goal, and following a plan. */
#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "base/number.h"
#include "sim/controller_run.h"

/* A quaternion and its negative are one attitude, and the nearer gives the short way round. */
static void measure_attitude(ControllerRun *run, size_t first, const double *state,
                             const double *target)
{
    const size_t n = run->model->description.coordinate_count;
    if (linear_dot(state + first, target + first, 4) >= 0)
        return;
    for (size_t i = first; i < first + 4; i++) {
        run->errors[i] = -state[i] - target[i];
        run->errors[n + i] = -state[n + i] - target[n + i];
    }
}

static void measure_errors(ControllerRun *run, const double *state, const double *target)
{
    const Description *description = &run->model->description;
    for (size_t i = 0; i < description->variable_count; i++) {
        double error = state[i] - target[i];
        bool wraps = description->variables[i].is_angle && fabs(error) > NUMBER_PI;
        run->errors[i] = wraps ? remainder(error, 2 * NUMBER_PI) : error;
    }
    for (size_t k = 0; k < description->orientation_count; k++)
        measure_attitude(run, description->orientations[k].coordinate, state, target);
}

void feedback_measure(ControllerRun *run, double time, const double *state)
{
    const Controller *controller = run->controller;
    for (size_t i = 0; i < controller->shape.state_size; i++)
        run->node[i] = run->goal[i] + controller->drift[i] * (time - run->departure);
    measure_errors(run, state, run->node);
}

/* A goal that drifts sets out at t = 0. Balancing that begins later joins it where the first of the
 * moving coordinates then is, and does not race to make up the way. */
bool feedback_place_goal(ControllerRun *run, const ControlTick *tick, Error *error)
{
    const Controller *controller = run->controller;
    if (run->moving && !moving_goal_find(run->moving, tick->time, tick->memory + run->at.travelled,
                                         run->goal, error))
        return false;
    if (!controller_drifts(controller))
        return true;
    double *departure = &tick->memory[run->at.departure];
    size_t first = 0;
    while (controller->drift[first] == 0)
        first++;
    if (tick->memory[MEMORY_BALANCING] == 0 && tick->time > 0)
        *departure =
            tick->time - (tick->state[first] - run->goal[first]) / controller->drift[first];
    run->departure = *departure;
    return true;
}

static void feed_back(const ControllerRun *run, const double *feedforward, const double *gain,
                      double *efforts)
{
    const ControllerShape *shape = &run->controller->shape;
    for (size_t j = 0; j < shape->input_count; j++) {
        efforts[j] = feedforward[j];
        for (size_t i = 0; i < shape->state_size; i++)
            efforts[j] -= gain[j * shape->state_size + i] * run->errors[i];
    }
}

void feedback_balance(const ControllerRun *run, double *efforts)
{
    feed_back(run, run->steady, run->controller->gain, efforts);
}

bool law_sense(ControllerRun *run, const ControlTick *tick, Error *error)
{
    (void)error;
    memset(tick->held, 0, run->controller->shape.input_count * sizeof *tick->held);
    return true;
}

bool law_balance(ControllerRun *run, const ControlTick *tick, Error *error)
{
    if (!feedback_place_goal(run, tick, error))
        return false;
    tick->memory[MEMORY_BALANCING] = true;
    feedback_measure(run, tick->time, tick->state);
    feedback_balance(run, tick->held);
    return true;
}

bool law_follow(ControllerRun *run, const ControlTick *tick, Error *error)
{
    const Controller *controller = run->controller;
    const ControllerShape *shape = &controller->shape;
    const double time = tick->time - controller->departure;
    if (time >= controller->duration)
        return law_balance(run, tick, error);
    tick->memory[MEMORY_BALANCING] = false;
    double position = fmin(fmax(time / controller->node_spacing, 0), (double)shape->node_count - 1);
    size_t index = (size_t)fmin(position, (double)shape->node_count - 2);
    size_t size = controller_node_size(shape);
    const double *before = controller->nodes + index * size, *after = before + size;
    for (size_t i = 0; i < size; i++)
        run->node[i] = before[i] + (position - (double)index) * (after[i] - before[i]);
    const double *feedforward = run->node + shape->state_size;
    measure_errors(run, tick->state, run->node);
    feed_back(run, feedforward, feedforward + shape->input_count, tick->held);
    return true;
}
