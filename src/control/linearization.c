#include "control/linearization.h"

#include "base/number.h"
#include "base/text.h"
#include "control/equilibria.h"

/* An author who declares a goal means the inputs to hold it; a user who sets them means those. */
static bool is_left_to_model(const Linearization *linearization)
{
    const Setup *setup = linearization->setup;
    for (size_t j = 0; j < linearization->description->input_count; j++)
        if (setup->texts[setup_input_setting(setup, j)])
            return false;
    return linearization->description->has_goal && !linearization->request.goal;
}

bool linearization_aim_near(Linearization *result, const char *list, bool *was_cut_short,
                            Error *error)
{
    const Setup *setup = result->setup;
    const Description *description = &setup->model->description;
    const size_t size = description->variable_count, n = description->coordinate_count;
    double *state = arena_duplicate(&result->arena, setup->start, size, sizeof *state);
    bool *is_named = ARENA_NEW(&result->arena, bool, size);
    if (result->arena.failed)
        return error_no_memory(error);
    if (!choices_read_state(&result->arena, "--near", list, setup, state, is_named, error))
        return false;
    for (size_t i = n; i < 2 * n; i++)
        if (is_named[i] && state[i] != 0)
            return error_set(error, ERROR_INPUT,
                             "--near: at an equilibrium %s is 0; give a steady motion with --goal",
                             description->variables[i].label.name);
    if (!equilibria_nearest(setup, is_named, EQUILIBRIA_FULL_EFFORT, state, was_cut_short, error))
        return error_prefix(error, "--near: ");
    Text goal = {0};
    for (size_t i = 0; i < size; i++)
        text_format(&goal, "%s%s=%s", i ? "," : "", description->variables[i].label.name,
                    number_text(state[i]).text);
    result->request.goal = goal.failed ? NULL : arena_copy_string(&result->arena, goal.data);
    text_free(&goal);
    return result->request.goal || error_no_memory(error);
}

bool linearization_find(Linearization *result, bool for_controller, Error *error)
{
    result->description = &result->setup->model->description;
    if (!choices_read(&result->arena, &result->request, result->setup, NULL, for_controller,
                      &result->choices, error) ||
        !plant_build(&result->plant, result->setup, error))
        return false;
    choices_allow_for_defaults(&result->choices, result->setup);
    Holding holding =
        for_controller || is_left_to_model(result) ? INPUTS_MAY_HOLD : INPUTS_STAY_AS_SET;
    if (operating_point_find(&result->arena, &result->plant, &result->choices, holding,
                             &result->point, error))
        return true;
    if (error->kind == ERROR_INPUT && !result->description->has_goal && !result->request.goal)
        error_format_prefix(error, "%s has no goal, so without --goal it is all zeros, and ",
                            result->description->source.name);
    return false;
}

void linearization_free(Linearization *linearization)
{
    plant_free(&linearization->plant);
    control_request_free(&linearization->request);
    setup_destroy(linearization->setup);
    arena_free(&linearization->arena);
}

const char *linearization_state_name(const Linearization *linearization, size_t index)
{
    return linearization->description->variables[linearization->point.allowed.kept[index]]
        .label.name;
}

const char *linearization_actuator_name(const Linearization *linearization, size_t index)
{
    return linearization->description->inputs[linearization->choices.inputs[index]].label.name;
}
