#include "cli/linearization.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "cli/options.h"
#include "cli/output.h"
#include "sim/columns.h"
#include "statics/equilibrium.h"

static void note_omissions(const Linearization *linearization)
{
    if (linearization->description->contact_count)
        output_message("pendula: the linear system leaves out the contacts");
    if (plant_has_friction(linearization->setup))
        output_message("pendula: the linear system leaves out Coulomb friction");
    if (linearization->plant.uses_time)
        output_message("pendula: the equations use t; this is the system at t = 0, with inputs "
                       "that use t at 0");
}

/* An author who declares a goal means the inputs to hold it; a user who sets them means those. */
static bool is_left_to_model(const Linearization *linearization)
{
    const Setup *setup = linearization->setup;
    for (size_t j = 0; j < linearization->description->input_count; j++)
        if (setup->texts[setup_input_setting(setup, j)])
            return false;
    return linearization->description->has_goal && !linearization->request.goal;
}

/* Whoever wants the modes of a model without a goal mostly wants them about where it hangs. */
static void suggest_rest(Linearization *linearization, Error *error)
{
    const Description *description = linearization->description;
    Columns columns = columns_of(linearization->setup->model);
    double *row = ARENA_NEW(&linearization->arena, double, columns.count);
    double *rest = ARENA_NEW(&linearization->arena, double, description->coordinate_count);
    if (!row || !rest || description->contact_count)
        return;
    memcpy(row + columns.state, linearization->setup->start,
           description->variable_count * sizeof(double));
    Error first = *error, ignored;
    if (!equilibrium_find(linearization->setup, row, rest, &ignored))
        return;
    Text goal = {0};
    for (size_t i = 0; i < description->coordinate_count; i++)
        if (fabs(rest[i]) > EQUILIBRIUM_NUDGE)
            text_format(&goal, "%s%s=%s", goal.length ? "," : "",
                        description->variables[i].label.name, number_rounded(rest[i], 7).text);
    if (goal.length)
        error_format(error, ERROR_INPUT, "%s; it rests at --goal %s", first.message,
                     text_string(&goal));
    text_free(&goal);
}

bool linearization_read(const Arguments *arguments, bool for_controller, Linearization *result,
                        Error *error)
{
    *result = (Linearization){.setup = options_read_setup(arguments, error)};
    if (!result->setup)
        return false;
    result->description = &result->setup->model->description;
    if (!control_options_read(arguments, result->setup, &result->request, error) ||
        !choices_read(&result->arena, &result->request, result->setup, NULL, for_controller,
                      &result->choices, error) ||
        !plant_build(&result->plant, result->setup, error))
        return false;
    choices_allow_for_defaults(&result->choices, result->setup);
    Holding holding =
        for_controller || is_left_to_model(result) ? INPUTS_MAY_HOLD : INPUTS_STAY_AS_SET;
    if (operating_point_find(&result->arena, &result->plant, &result->choices, holding,
                             &result->point, error)) {
        note_omissions(result);
        return true;
    }
    if (error->kind == ERROR_INPUT && !result->description->has_goal && !result->request.goal) {
        error_format_prefix(error, "%s has no goal, so without --goal it is all zeros, and ",
                            result->description->source.name);
        suggest_rest(result, error);
    }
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
    return linearization->description->variables[index].label.name;
}

const char *linearization_actuator_name(const Linearization *linearization, size_t index)
{
    return linearization->description->inputs[linearization->choices.inputs[index]].label.name;
}

void linearization_print_point(const Linearization *linearization, FILE *file)
{
    const Description *description = linearization->description;
    fprintf(file, "%s at", description->source.name);
    for (size_t i = 0; i < description->variable_count; i++)
        fprintf(file, " %s=%s", description->variables[i].label.name,
                number_rounded(linearization->point.state[i], LINEARIZATION_DIGITS).text);
    for (size_t j = 0; j < description->input_count; j++)
        fprintf(file, " %s=%s", description->inputs[j].label.name,
                number_rounded(linearization->point.inputs[j], LINEARIZATION_DIGITS).text);
    fputc('\n', file);
}

void linearization_print_poles(const char *heading, const Spectrum *poles, FILE *file)
{
    fprintf(file, "\n%s\n", heading);
    for (size_t i = 0; i < poles->count; i++)
        fprintf(file, "  %s\n", complex_text(poles->values[i], LINEARIZATION_DIGITS).text);
}
