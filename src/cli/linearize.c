/* pendula linearize: the linear system about an equilibrium, its modes and its controllability. */
#include "base/number.h"
#include "cli/floquet_report.h"
#include "cli/linear_report.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/subcommand.h"
#include "control/modes.h"

typedef struct {
    Linearization linear;
    Spectrum poles, fixed_poles;
    NaturalMode *modes;
    size_t mode_count;
    Subspace shown; /* the coordinates in a mode's shape, among the whole state */
} Analysis;

typedef const char *NameOf(const Linearization *linearization, size_t index);

/* All but the spare coordinate of each orientation, which is the one that it is solved for. */
static bool is_shown(const Linearization *linear, size_t coordinate)
{
    for (size_t k = 0; k < linear->point.system.a.rows; k++)
        if (linear->point.allowed.kept[k] == coordinate)
            return true;
    return !description_orientation_of(linear->description, coordinate);
}

static const char *shown_name(const Analysis *analysis, size_t index)
{
    return analysis->linear.description->variables[analysis->shown.kept[index]].label.name;
}

static bool analyse(Analysis *analysis, Error *error)
{
    Linearization *linear = &analysis->linear;
    if (!spectrum_find(&linear->arena, linear->point.system.a, &analysis->poles, error) ||
        !linear_fixed_poles(&linear->arena, linear->point.system, &analysis->fixed_poles, error))
        return false;
    Echelon axes =
        echelon_of(&linear->arena, matrix_identity(&linear->arena, linear->plant.state_size), 0);
    for (size_t i = 0; !linear->arena.failed && i < linear->description->coordinate_count; i++)
        if (is_shown(linear, i))
            echelon_pivot(&axes, i, i);
    analysis->shown = echelon_row_space(&linear->arena, &axes);
    analysis->modes =
        natural_modes(&linear->arena, &analysis->poles,
                      subspace_rows(&linear->arena, analysis->shown, linear->point.allowed.basis),
                      &analysis->mode_count);
    return analysis->modes || error_no_memory(error);
}

static bool print_matrix(const Linearization *linear, const char *name, Matrix matrix,
                         NameOf *column_name, FILE *file, Error *error)
{
    if (!matrix.columns)
        return true;
    Table table = {0};
    table_text(&table, "%s", name);
    for (size_t j = 0; j < matrix.columns; j++)
        table_text(&table, "%s", column_name(linear, j));
    table_end_row(&table);
    for (size_t i = 0; i < matrix.rows; i++) {
        table_text(&table, "  %s'", linearization_state_name(linear, i));
        for (size_t j = 0; j < matrix.columns; j++)
            table_number(&table, MATRIX_AT(matrix, i, j), REPORT_DIGITS);
        table_end_row(&table);
    }
    fputc('\n', file);
    return table_print(&table, file, error);
}

static bool print_modes(const Analysis *analysis, FILE *file, Error *error)
{
    size_t coordinates = analysis->shown.basis.columns;
    fputs("\nNatural frequencies and mode shapes\n", file);
    if (!analysis->mode_count) {
        fputs("  none: no mode oscillates here\n", file);
        return true;
    }
    Table table = {0};
    table_text(&table, "  rad/s");
    table_text(&table, "Hz");
    table_text(&table, "damping");
    for (size_t i = 0; i < coordinates; i++)
        table_text(&table, "%s", shown_name(analysis, i));
    table_end_row(&table);
    for (size_t k = 0; k < analysis->mode_count; k++) {
        const NaturalMode *mode = &analysis->modes[k];
        table_text(&table, "  %s", number_rounded(mode->frequency, REPORT_DIGITS).text);
        table_number(&table, mode->frequency / (2 * NUMBER_PI), REPORT_DIGITS);
        table_number(&table, mode->damping_ratio, REPORT_DIGITS);
        for (size_t i = 0; i < coordinates; i++)
            table_text(&table, "%s", complex_text(mode->shape[i], REPORT_DIGITS).text);
        table_end_row(&table);
    }
    return table_print(&table, file, error);
}

static void print_controllability(const Analysis *analysis, FILE *file)
{
    const Spectrum *fixed = &analysis->fixed_poles;
    size_t size = analysis->poles.count;
    fprintf(file, "\nThe system is %scontrollable: rank %zu of %zu.\n", fixed->count ? "not " : "",
            size - fixed->count, size);
    if (fixed->count && analysis->linear.choices.input_count)
        linear_report_poles("Poles that no input can move", fixed, file);
}

static bool print_for_people(const Analysis *analysis, FILE *file, Error *error)
{
    const Linearization *linear = &analysis->linear;
    LinearSystem system = linear->point.system;
    linear_report_point(linear, file);
    if (!linear->description->input_count) {
        if (!print_modes(analysis, file, error))
            return false;
        linear_report_poles("Eigenvalues", &analysis->poles, file);
        return print_matrix(linear, "A", system.a, linearization_state_name, file, error);
    }
    if (!print_matrix(linear, "A", system.a, linearization_state_name, file, error) ||
        !print_matrix(linear, "B", system.b, linearization_actuator_name, file, error))
        return false;
    linear_report_poles("Eigenvalues", &analysis->poles, file);
    if (!print_modes(analysis, file, error))
        return false;
    print_controllability(analysis, file);
    return true;
}

static void add_matrix_entries(const Linearization *linear, const char *name, Matrix matrix,
                               NameOf *column_name, Table *table)
{
    for (size_t i = 0; i < matrix.rows; i++)
        for (size_t j = 0; j < matrix.columns; j++)
            linear_report_entry(table, name, linearization_state_name(linear, i),
                                column_name(linear, j), MATRIX_AT(matrix, i, j));
}

static void add_mode_entries(const Analysis *analysis, size_t index, Table *table)
{
    const NaturalMode *mode = &analysis->modes[index];
    NumberText number = number_text((double)index + 1);
    linear_report_entry(table, "mode", number.text, "frequency", mode->frequency);
    linear_report_entry(table, "mode", number.text, "damping", mode->damping_ratio);
    for (size_t i = 0; i < analysis->shown.basis.columns; i++) {
        const char *name = shown_name(analysis, i);
        linear_report_entry(table, "shape", number.text, name, mode->shape[i].real);
        linear_report_entry(table, "shape_imaginary", number.text, name, mode->shape[i].imaginary);
    }
}

/* One number a row, since the parts have different shapes. */
static bool print_csv(const Analysis *analysis, FILE *file, Error *error)
{
    const Linearization *linear = &analysis->linear;
    const Description *description = linear->description;
    Table *table = &(Table){.csv = true};
    table_row(table, "quantity", "row", "column", "value");
    for (size_t i = 0; i < description->variable_count; i++)
        linear_report_entry(table, "goal", description->variables[i].label.name, "",
                            linear->point.state[i]);
    for (size_t j = 0; j < description->input_count; j++)
        linear_report_entry(table, "input", description->inputs[j].label.name, "",
                            linear->point.inputs[j]);
    add_matrix_entries(linear, "A", linear->point.system.a, linearization_state_name, table);
    add_matrix_entries(linear, "B", linear->point.system.b, linearization_actuator_name, table);
    for (size_t i = 0; i < analysis->poles.count; i++) {
        NumberText number = number_text((double)i + 1);
        Complex pole = analysis->poles.values[i];
        linear_report_entry(table, "eigenvalue", number.text, "real", pole.real);
        linear_report_entry(table, "eigenvalue", number.text, "imaginary", pole.imaginary);
    }
    for (size_t k = 0; k < analysis->mode_count; k++)
        add_mode_entries(analysis, k, table);
    size_t fixed = analysis->fixed_poles.count;
    linear_report_entry(table, "rank", "", "", (double)(analysis->poles.count - fixed));
    linear_report_entry(table, "controllable", "", "", fixed == 0);
    if (linear->plant.uses_time)
        linear_report_entry(table, "modes_decide_stability", "", "", 0);
    return table_print(table, file, error);
}

static bool run_linearize(const Arguments *arguments, Error *error)
{
    if (arguments_has(arguments, &option_period))
        return floquet_report_run(arguments, error);
    Analysis analysis;
    OutputFile output = {0};
    bool done = linear_report_read(arguments, false, &analysis.linear, error) &&
                analyse(&analysis, error) && output_open(&output, arguments, error);
    if (done)
        done = (arguments_has(arguments, &option_csv) ? print_csv : print_for_people)(
            &analysis, output.file, error);
    linearization_free(&analysis.linear);
    return output_close(&output, done, error);
}

static OptionList linearize_options = {&option_goal,   &option_near, &option_period,
                                       &option_inputs, &option_csv,  NULL};

const Subcommand linearize_subcommand = {
    .name = "linearize",
    .operands = "MODEL [SETTING...]",
    .summary = "Print the modes, A and B, or the Floquet multipliers",
    .group = COMMANDS_ANALYSE,
    .page = "pendula-control(7)",
    .options = {model_options, linearize_options, file_options},
    .run = run_linearize};
