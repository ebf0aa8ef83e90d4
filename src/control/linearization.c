#include "control/linearization.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "control/trim.h"
#include "sim/columns.h"
#include "statics/equilibrium.h"

/* An author who declares a goal means the inputs to hold it; a user who sets them means those. */
static bool is_left_to_model(const Linearization *linearization)
{
    const Setup *setup = linearization->setup;
    for (size_t j = 0; j < linearization->description->input_count; j++)
        if (setup->texts[setup_input_setting(setup, j)])
            return false;
    return linearization->description->has_goal && !linearization->request.goal;
}

static bool meets_constraints(Linearization *linearization, const double *coordinates)
{
    Trim trim = trim_create(&linearization->arena, &linearization->plant);
    if (linearization->arena.failed)
        return false;
    memcpy(trim.point, coordinates, linearization->description->coordinate_count * sizeof(double));
    return trim_solve(&trim, (RowRange){trim.plant->state_size, trim.plant->jacobian.rows});
}

/* Whoever wants the modes of a model without a goal mostly wants them about where it hangs. */
static void suggest_rest(Linearization *linearization, Error *error)
{
    const Description *description = linearization->description;
    Columns columns = columns_of(linearization->setup->model);
    double *row = ARENA_NEW(&linearization->arena, double, columns.count);
    double *rest = ARENA_NEW(&linearization->arena, double, description->coordinate_count);
    if (!row || !rest || description->contact_count || !description->coordinate_count)
        return;
    memcpy(row + columns.state, linearization->setup->start,
           description->variable_count * sizeof(double));
    Error first = *error, ignored;
    if (!equilibrium_find(linearization->setup, row, rest, &ignored) ||
        (description->constraint_count && !meets_constraints(linearization, rest)))
        return;
    Text goal = {0};
    for (size_t i = 0; i < description->coordinate_count; i++)
        if (rest[i] != 0 && rest[i] != EQUILIBRIUM_NUDGE)
            text_format(&goal, "%s%s=%s", goal.length ? "," : "",
                        description->variables[i].label.name, number_rounded(rest[i], 7).text);
    if (goal.length)
        error_format(error, ERROR_INPUT, "%s; it rests at --goal %s", first.message,
                     text_string(&goal));
    text_free(&goal);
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
    if (error->kind == ERROR_INPUT && !result->description->has_goal && !result->request.goal) {
        error_format_prefix(error, "%s has no goal, so without --goal it is all zeros, and ",
                            result->description->source.name);
        suggest_rest(result, error);
    }
    return false;
}

void linearization_free(Linearization *linearization)
{
    equations_free(&linearization->plant.equations);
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
