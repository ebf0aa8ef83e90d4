/* The law of a controller outside the simulation; see answers.h. */
#include <string.h>

#include "sim/controller_run.h"

bool law_prepare_outside(ControllerRun *run, Error *error)
{
    const Description *description = &run->model->description;
    run->question_size =
        1 + (description->sensor_count ? description->sensor_count : description->variable_count);
    run->question = ARENA_NEW(&run->arena, double, run->question_size);
    return run->question || error_no_memory(error);
}

bool law_outside(ControllerRun *run, const ControlTick *tick, Error *error)
{
    const double *answer = run->answer;
    if (!answer) {
        run->question[0] = tick->time;
        memcpy(run->question + 1,
               run->model->description.sensor_count ? tick->readings : tick->state,
               (run->question_size - 1) * sizeof *run->question);
        run->awaits_answer = true;
        return error_set(error, ERROR_FAILED, "the outside controller's answer is missing");
    }
    for (size_t j = 0; j < run->controller->shape.input_count; j++)
        tick->held[j] = controller_is_actuator(run->controller, j) ? *answer++ : 0;
    return true;
}

bool controller_is_outside(const Controller *controller)
{
    return controller && controller->shape.law == LAW_OUTSIDE;
}

bool controller_is_actuator(const Controller *controller, size_t input)
{
    return controller->actuators[input] != 0;
}

size_t controller_actuator_count(const Controller *controller)
{
    size_t count = 0;
    for (size_t j = 0; j < controller->shape.input_count; j++)
        count += controller_is_actuator(controller, j);
    return count;
}

bool controller_continues(const Controller *controller, const Controller *old)
{
    return controller_is_outside(controller) && controller_is_outside(old) &&
           controller->rate == old->rate &&
           controller_memory_size(controller) == controller_memory_size(old);
}
