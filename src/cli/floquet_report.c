#include "cli/floquet_report.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "cli/linear_report.h"
#include "cli/options.h"
#include "cli/output.h"
#include "study/floquet.h"

/* A multiplier this far below the largest has no right digit left. */
#define LOST_SHARE 1e-13

const Option option_period = {"--period", "SECONDS",
                              "give the Floquet multipliers over this period instead", OPTION_PLAIN,
                              GROUP_OUTPUT};

typedef struct {
    Linearization linear; /* only its set-up, request and arena are used */
    double period;
    Monodromy monodromy;
    Spectrum multipliers;
    FloquetVerdict verdict;
} Floquet;

static bool has_set_start(const Setup *setup)
{
    const Description *description = &setup->model->description;
    for (size_t i = 0; i < description->variable_count; i++)
        if (setup->texts[description->parameter_count + i])
            return true;
    return false;
}

/* What a goal leaves unnamed stays as it is where constraints will place it. */
static bool start_at_goal(Linearization *linear, Error *error)
{
    Setup *setup = linear->setup;
    const Description *description = &setup->model->description;
    Choices *choices = &linear->choices;
    if (!choices_read(&linear->arena, &linear->request, setup, NULL, false, choices, error))
        return false;
    for (size_t i = 0; i < description->variable_count; i++) {
        const bool is_placed = description->constraint_count > description->orientation_count &&
                               i < description->coordinate_count && !choices->is_named[i];
        if (!is_placed && !setup_set(setup, description->parameter_count + i,
                                     number_text(choices->goal[i]).text, error))
            return false;
    }
    return true;
}

static int by_falling_magnitude(const void *left, const void *right)
{
    const Complex *a = left, *b = right;
    const double first = complex_magnitude(*a), second = complex_magnitude(*b);
    if (first != second)
        return first < second ? 1 : -1;
    return (a->imaginary < b->imaginary) - (a->imaginary > b->imaginary);
}

static bool find_multipliers(Floquet *floquet, Error *error)
{
    Arena *arena = &floquet->linear.arena;
    const Monodromy *monodromy = &floquet->monodromy;
    const size_t size = monodromy->size, count = monodromy->count;
    Matrix map;
    if (!factor_least_squares(arena, (Matrix){size, count, monodromy->before},
                              (Matrix){size, count, monodromy->after}, &map, error) ||
        !factor_eigenvectors(arena, map, &floquet->multipliers, error))
        return false;
    Complex *values = floquet->multipliers.values;
    qsort(values, count, sizeof *values, by_falling_magnitude);
    double *parts = ARENA_NEW(arena, double, 2 * count);
    if (!parts)
        return error_no_memory(error);
    for (size_t k = 0; k < count; k++) {
        parts[2 * k] = values[k].real;
        parts[2 * k + 1] = values[k].imaginary;
    }
    floquet->verdict = floquet_judge(monodromy, parts);
    return true;
}

static void warn(const Floquet *floquet)
{
    const Monodromy *monodromy = &floquet->monodromy;
    const Description *description = &floquet->linear.setup->model->description;
    const NumberText period = number_rounded(floquet->period, REPORT_DIGITS);
    const Complex *values = floquet->multipliers.values;
    if (!monodromy->equations_repeat)
        output_message("pendula: warning: the equations do not repeat after %s s, so these are no "
                       "Floquet multipliers; give the period of the drive, such as 2*pi/w",
                       period.text);
    else if (floquet->verdict == FLOQUET_NOT_PERIODIC)
        output_message("pendula: warning: the state does not return after %s s: %s goes from %s to "
                       "%s; give a state of a periodic motion with --goal or --near",
                       period.text, description->variables[monodromy->worst].label.name,
                       number_rounded(monodromy->start[monodromy->worst], REPORT_DIGITS).text,
                       number_rounded(monodromy->end[monodromy->worst], REPORT_DIGITS).text);
    const double floor = LOST_SHARE * complex_magnitude(values[0]);
    if (complex_magnitude(values[monodromy->count - 1]) < floor)
        output_message("pendula: warning: multipliers below %s are lost in rounding",
                       number_rounded(floor, 1).text);
    if (monodromy->may_miss_jumps)
        output_message("pendula: warning: the forces use sign, if, floor, mod or wrap; if they "
                       "jump as the state changes, the multipliers leave out what the jumps do");
    if (monodromy->warning.kind != ERROR_NONE)
        output_message("pendula: warning: %s", monodromy->warning.message);
}

static bool print_for_people(const Floquet *floquet, FILE *file, Error *error)
{
    static const char *const verdicts[] = {
        [FLOQUET_NOT_PERIODIC] = "No verdict: the motion does not have this period.",
        [FLOQUET_UNSTABLE] = "Unstable: a multiplier lies outside the unit circle.",
        [FLOQUET_MARGINAL] = "Marginal: a multiplier at 1 or -1 may let changes grow slowly.",
        [FLOQUET_BOUNDED] = "Linearly stable: no multiplier lies outside the unit circle.",
        [FLOQUET_ATTRACTING] = "Asymptotically stable: small changes die away."};
    const Description *description = &floquet->linear.setup->model->description;
    fprintf(file, "%s from", description->source.name);
    for (size_t i = 0; i < description->variable_count; i++)
        fprintf(file, " %s=%s", description->variables[i].label.name,
                number_rounded(floquet->monodromy.start[i], REPORT_DIGITS).text);
    fprintf(file, "\n\nFloquet multipliers over %s s\n",
            number_rounded(floquet->period, REPORT_DIGITS).text);
    Table table = {.indent = 2};
    table_row(&table, "magnitude", "multiplier");
    for (size_t k = 0; k < floquet->multipliers.count; k++) {
        const Complex value = floquet->multipliers.values[k];
        table_number(&table, complex_magnitude(value), REPORT_DIGITS);
        table_row(&table, complex_text(value, REPORT_DIGITS).text);
    }
    if (!table_print(&table, file, error))
        return false;
    fprintf(file, "\n%s\n", verdicts[floquet->verdict]);
    if (floquet->monodromy.is_orbit && floquet->verdict != FLOQUET_NOT_PERIODIC)
        fputs("One multiplier of 1 only shifts the motion in time, and does not count.\n", file);
    return true;
}

static bool print_csv(const Floquet *floquet, FILE *file, Error *error)
{
    const Description *description = &floquet->linear.setup->model->description;
    Table *table = &(Table){.csv = true};
    table_row(table, "quantity", "row", "column", "value");
    for (size_t i = 0; i < description->variable_count; i++)
        linear_report_entry(table, "goal", description->variables[i].label.name, "",
                            floquet->monodromy.start[i]);
    linear_report_entry(table, "period", "", "", floquet->period);
    for (size_t k = 0; k < floquet->multipliers.count; k++) {
        const NumberText number = number_text((double)k + 1);
        const Complex value = floquet->multipliers.values[k];
        linear_report_entry(table, "multiplier", number.text, "magnitude",
                            complex_magnitude(value));
        linear_report_entry(table, "multiplier", number.text, "real", value.real);
        linear_report_entry(table, "multiplier", number.text, "imaginary", value.imaginary);
    }
    linear_report_entry(table, "periodic", "", "", floquet->verdict != FLOQUET_NOT_PERIODIC);
    if (floquet->verdict != FLOQUET_NOT_PERIODIC && floquet->verdict != FLOQUET_MARGINAL)
        linear_report_entry(table, "stable", "", "", floquet->verdict != FLOQUET_UNSTABLE);
    return table_print(table, file, error);
}

static bool follow_period(Floquet *floquet, Error *error)
{
    Linearization *linear = &floquet->linear;
    if (!monodromy_find(&linear->arena, linear->setup, floquet->period, &floquet->monodromy, error))
        return error_prefix(error, "--period: ");
    return find_multipliers(floquet, error);
}

/* The user has named no state. The model's goal may be a rest, as in Mathieu's equation; if it is
 * no periodic motion, its start may be one, as an orbit's is. */
static bool follow_goal_or_start(Floquet *floquet, Error *error)
{
    Setup *setup = floquet->linear.setup;
    const Description *description = &setup->model->description;
    Error ignored;
    if (start_at_goal(&floquet->linear, &ignored) && follow_period(floquet, &ignored) &&
        (floquet->verdict != FLOQUET_NOT_PERIODIC || !floquet->monodromy.equations_repeat))
        return true;
    for (size_t i = 0; i < description->variable_count; i++)
        if (!setup_set(setup, description->parameter_count + i, NULL, error))
            return false;
    return follow_period(floquet, error);
}

static bool analyse(const Arguments *arguments, Floquet *floquet, Error *error)
{
    Linearization *linear = &floquet->linear;
    if (!linear_report_read_request(arguments, linear, error))
        return false;
    if (arguments_has(arguments, &option_inputs))
        return error_set(error, ERROR_INPUT, "--period gives no B, so --inputs has no use");
    Arguments scoped = *arguments;
    scoped.scope = linear->setup;
    if (!arguments_number(&scoped, &option_period, POSITIVE, &floquet->period, error) ||
        !factor_available(error))
        return false;
    if (linear->request.goal)
        return start_at_goal(linear, error) && follow_period(floquet, error);
    return has_set_start(linear->setup) ? follow_period(floquet, error)
                                        : follow_goal_or_start(floquet, error);
}

bool floquet_report_run(const Arguments *arguments, Error *error)
{
    Floquet floquet = {0};
    OutputFile output = {0};
    bool done = analyse(arguments, &floquet, error) && output_open(&output, arguments, error);
    if (done) {
        warn(&floquet);
        done = (arguments_has(arguments, &option_csv) ? print_csv : print_for_people)(
            &floquet, output.file, error);
    }
    linearization_free(&floquet.linear);
    return output_close(&output, done, error);
}
