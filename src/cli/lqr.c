/* pendula lqr: the gain of the linear-quadratic regulator, and the poles that it gives. */
#include <math.h>

#include "base/number.h"
#include "cli/linear_report.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/subcommand.h"
#include "study/c_controller.h"

static const Option option_c = {"--c", NULL, "print the sampled controller as C99", OPTION_PLAIN,
                                GROUP_OUTPUT};

/* People are spared the rounding errors where an entry should be 0. Entries are compared for errors
 * of equal cost, since their units differ. */
static bool is_rounding(const Regulator *regulator, size_t row, size_t column)
{
    const double *gain = &MATRIX_AT(regulator->gain, row, 0);
    for (size_t i = 0; i < regulator->gain.columns; i++)
        if (MATRIX_AT(regulator->cost, i, i) > 0 &&
            fabs(gain[column]) * sqrt(MATRIX_AT(regulator->cost, i, i)) <
                1e-13 * fabs(gain[i]) * sqrt(MATRIX_AT(regulator->cost, column, column)))
            return true;
    return false;
}

static bool print_gain(const Linearization *linear, const Regulator *regulator, bool csv,
                       FILE *file, Error *error)
{
    const Matrix gain = regulator->gain;
    Table table = {.csv = csv};
    if (!csv)
        table_text(&table, "K");
    for (size_t i = 0; i < gain.columns; i++)
        table_text(&table, "%s", linearization_state_name(linear, i));
    table_end_row(&table);
    for (size_t k = 0; k < gain.rows; k++) {
        if (!csv)
            table_text(&table, "  %s", linearization_actuator_name(linear, k));
        for (size_t i = 0; i < gain.columns; i++)
            table_number(&table, !csv && is_rounding(regulator, k, i) ? 0 : MATRIX_AT(gain, k, i),
                         REPORT_DIGITS);
        table_end_row(&table);
    }
    return table_print(&table, file, error);
}

static bool print_for_people(const Linearization *linear, const Regulator *regulator, FILE *file,
                             Error *error)
{
    bool needs_effort = false;
    for (size_t j = 0; j < linear->plant.input_count; j++)
        needs_effort |= linear->point.inputs[j] != 0;
    double rate = linear->request.rate;
    linear_report_point(linear, file);
    fprintf(file, "u = %sK (state - goal), ", needs_effort ? "steady - " : "-");
    if (rate > 0)
        fprintf(file, "in discrete time at %s Hz\n\n", number_text(rate).text);
    else
        fputs("in continuous time\n\n", file);
    if (!print_gain(linear, regulator, false, file, error))
        return false;
    linear_report_poles(rate > 0 ? "Closed-loop poles, in z" : "Closed-loop poles",
                        &regulator->poles, file);
    return true;
}

/* The linearization has refused a goal that depends on t. */
static bool print_source(const Arguments *arguments, Error *error)
{
    Linearization linear;
    const Controller *controller = NULL;
    OutputFile output = {0};
    Text source = {0};
    bool done = linear_report_read(arguments, true, &linear, error);
    linear.request.mode = CONTROL_BALANCE;
    done = done && (controller = control_design(&linear.request, linear.setup, error)) &&
           c_controller_write(&source, controller, linear.setup, error) &&
           output_open(&output, arguments, error);
    if (done) {
        fputs(text_string(&source), output.file);
        if (linear.description->sensor_count && !linear.description->source.has_estimate)
            output_message("pendula: note: this controller takes the whole state; with --observer "
                           "it takes the sensors");
    }
    text_free(&source);
    controller_release(controller);
    linearization_free(&linear);
    return output_close(&output, done, error);
}

static bool run_lqr(const Arguments *arguments, Error *error)
{
    if (arguments_has(arguments, &option_c))
        return arguments_has(arguments, &option_csv)
                   ? error_set(error, ERROR_INPUT, "give --c or --csv, not both")
                   : print_source(arguments, error);
    if (arguments_has(arguments, &option_observer))
        return error_set(error, ERROR_INPUT,
                         "--observer changes no gain, so lqr takes it only with --c");
    Linearization linear;
    Regulator regulator;
    OutputFile output = {0};
    bool done = linear_report_read(arguments, true, &linear, error) &&
                choices_require_inputs(&linear.choices, linear.setup, error) &&
                operating_point_regulate(
                    &linear.arena, &linear.point, &linear.choices, linear.description,
                    linear.request.rate > 0 ? 1 / linear.request.rate : 0, &regulator, error) &&
                output_open(&output, arguments, error) &&
                (arguments_has(arguments, &option_csv)
                     ? print_gain(&linear, &regulator, true, output.file, error)
                     : print_for_people(&linear, &regulator, output.file, error));
    linearization_free(&linear);
    return output_close(&output, done, error);
}

static OptionList lqr_options = {
    &option_q,   &option_r, &option_goal,     &option_inputs,        &option_limit, &option_rate,
    &option_csv, &option_c, &option_observer, &option_process_noise, NULL};

const Subcommand lqr_subcommand = {.name = "lqr",
                                   .operands = "MODEL [SETTING...]",
                                   .summary = "Design the LQR gain K in u = -K (state - goal)",
                                   .group = COMMANDS_CONTROL,
                                   .page = "pendula-control(7)",
                                   .options = {model_options, lqr_options, file_options},
                                   .run = run_lqr};
