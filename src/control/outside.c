#include "control/outside.h"

#include <math.h>

#include "control/choices.h"
#include "sim/controller_data.h"

static Controller *describe(Choices *choices, const ControlRequest *request, const Setup *setup,
                            Error *error)
{
    const Description *description = &setup->model->description;
    const size_t size = description->variable_count;
    const size_t outputs = size + description->input_count;
    for (size_t i = 0; i < outputs + description->output_count; i++)
        if ((i < size || i >= outputs) &&
            (isfinite(choices->low[i]) || isfinite(choices->high[i]))) {
            error_format(error, ERROR_INPUT, "--limit: a controller can limit only inputs, not %s",
                         choices_name(setup, i));
            return NULL;
        }
    Controller *controller = controller_create(
        (ControllerShape){
            .law = LAW_OUTSIDE, .state_size = size, .input_count = description->input_count},
        error);
    if (!controller)
        return NULL;
    controller->rate = request->rate > 0 ? request->rate : CONTROL_DEFAULT_RATE;
    controller->delay = request->delay;
    controller->seed = request->seed;
    choices_allow_for_defaults(choices, setup);
    for (size_t k = 0; k < choices->input_count; k++) {
        const size_t input = choices->inputs[k];
        controller->actuators[input] = 1;
        controller->low[input] = choices->low[size + input];
        controller->high[input] = choices->high[size + input];
    }
    return controller;
}

const Controller *control_describe_outside(const ControlRequest *request, const Setup *setup,
                                           Error *error)
{
    Arena arena = {0};
    Choices choices;
    const Controller *controller = NULL;
    if (choices_read(&arena, request, setup, NULL, true, &choices, error) &&
        choices_require_inputs(&choices, setup, error))
        controller = describe(&choices, request, setup, error);
    arena_free(&arena);
    return controller;
}
