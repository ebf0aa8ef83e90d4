#include "cli/linear_report.h"

#include "base/number.h"
#include "cli/options.h"
#include "cli/output.h"

const Option option_near = {"--near", "NAME=VALUE,...", "take the nearest equilibrium as the goal",
                            OPTION_REPEATS, GROUP_GOAL};

static void note_omissions(const Linearization *linearization)
{
    if (linearization->description->contact_count)
        output_message("pendula: the linear system leaves out the contacts");
    if (model_active_friction(linearization->setup->model, linearization->setup->parameters))
        output_message("pendula: the linear system leaves out Coulomb friction");
    if (linearization->plant.uses_time)
        output_message("pendula: the equations use t; this is the system at t = 0, with inputs "
                       "that use t at 0, and its modes do not decide stability");
}

bool linear_report_read_request(const Arguments *arguments, Linearization *result, Error *error)
{
    *result = (Linearization){.setup = options_read_setup(arguments, error)};
    if (!result->setup || !control_options_read(arguments, result->setup, &result->request, error))
        return false;
    if (!arguments_has(arguments, &option_near))
        return true;
    if (result->request.goal)
        return error_set(error, ERROR_INPUT, "give --goal or --near, not both");
    const char *list = control_options_list(arguments, &option_near, &result->arena);
    bool was_cut_short;
    if (!list)
        return error_no_memory(error);
    if (!linearization_aim_near(result, list, &was_cut_short, error))
        return false;
    if (was_cut_short)
        output_message("pendula: --near: the search stopped at its limit, so this is the nearest "
                       "equilibrium of those found");
    return true;
}

bool linear_report_read(const Arguments *arguments, bool for_controller, Linearization *result,
                        Error *error)
{
    if (!linear_report_read_request(arguments, result, error) ||
        !linearization_find(result, for_controller, error))
        return false;
    note_omissions(result);
    return true;
}

void linear_report_point(const Linearization *linearization, FILE *file)
{
    const Description *description = linearization->description;
    fprintf(file, "%s at", description->source.name);
    for (size_t i = 0; i < description->variable_count; i++)
        fprintf(file, " %s=%s", description->variables[i].label.name,
                number_rounded(linearization->point.state[i], REPORT_DIGITS).text);
    for (size_t j = 0; j < description->input_count; j++)
        fprintf(file, " %s=%s", description->inputs[j].label.name,
                number_rounded(linearization->point.inputs[j], REPORT_DIGITS).text);
    fputc('\n', file);
    if (linearization->point.moves)
        fputs("This is a steady motion, and the state is measured from where it has got to.\n",
              file);
    if (linearization->plant.uses_time)
        fputs("The equations use t and are frozen at t = 0, so these modes do not decide "
              "stability.\n",
              file);
}

void linear_report_entry(Table *table, const char *quantity, const char *row, const char *column,
                         double value)
{
    table_row(table, quantity, row, column, number_text(value).text);
}

void linear_report_poles(const char *heading, const Spectrum *poles, FILE *file)
{
    fprintf(file, "\n%s\n", heading);
    for (size_t i = 0; i < poles->count; i++)
        fprintf(file, "  %s\n", complex_text(poles->values[i], REPORT_DIGITS).text);
}
