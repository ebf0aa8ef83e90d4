/* pendula compare: the error, order, drift and cost of each method over a range of steps. */
#include "study/compare.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "cli/options.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/subcommand.h"
#include "cli/table.h"

enum { DEFAULT_LEVELS = 7, MAX_LEVELS = 20 };

/* Rough evaluations for each simulated second, which only pace the progress line. */
static const double ADAPTIVE_COST = 300, REFERENCE_COST = 3000;

static const Option option_methods = {"--method", "A,B", "compare only these methods", true};
static const Option option_largest = {"--dt", "STEP", "the largest fixed step (0.1)", false};
static const Option option_loosest = {"--tol", "TOLERANCE", "the loosest tolerance (0.001)", false};
static const Option option_levels = {"--levels", "N", "steps or tolerances for each method (7)",
                                     false};
static const Option option_within = {"--within", "ERROR", "the error to advise on (1e-6)", false};

/* One method's trials, from the coarsest. */
typedef struct {
    const Method *method;
    Trial trials[MAX_LEVELS];
    Point points[MAX_LEVELS];
    size_t count;
} Ladder;

typedef struct {
    Arena arena;
    Setup *setup;
    double duration, largest_step, loosest_tolerance, within;
    size_t levels;
    Progress progress;
    Meter meter;
    ReferenceRun reference;
    Ladder *ladders;
    size_t ladder_count;
} Comparison;

static void add_method(Comparison *comparison, const Method *method)
{
    for (size_t i = 0; i < comparison->ladder_count; i++)
        if (comparison->ladders[i].method == method)
            return;
    comparison->ladders[comparison->ladder_count++].method = method;
}

static bool read_methods(Comparison *comparison, const Arguments *arguments, Error *error)
{
    comparison->ladders = ARENA_NEW(&comparison->arena, Ladder, method_count());
    if (!comparison->ladders)
        return error_no_memory(error);
    const char *list;
    for (size_t n = 0; (list = arguments_nth(arguments, &option_methods, n)); n++)
        do {
            list += strspn(list, " ");
            const char *name = arena_copy_span(&comparison->arena, list, strcspn(list, ","));
            const Method *method;
            if (name ? !method_find(name, &method, error) : !error_no_memory(error))
                return false;
            if (!method)
                return error_set(error, ERROR_INPUT, "name the methods to compare; auto is none");
            add_method(comparison, method);
            list += strlen(name);
        } while (*list++);
    for (size_t i = 0; !arguments_has(arguments, &option_methods) && i < method_count(); i++)
        add_method(comparison, method_at(i));
    return true;
}

static bool read_request(Comparison *comparison, const Arguments *arguments, Error *error)
{
    comparison->duration = DEFAULT_DURATION;
    comparison->loosest_tolerance = 1e-3;
    comparison->within = 1e-6;
    comparison->levels = DEFAULT_LEVELS;
    if (!arguments_number(arguments, &option_time, POSITIVE, &comparison->duration, error) ||
        !arguments_number(arguments, &option_largest, POSITIVE, &comparison->largest_step, error) ||
        !arguments_number(arguments, &option_loosest, POSITIVE, &comparison->loosest_tolerance,
                          error) ||
        !arguments_number(arguments, &option_within, POSITIVE, &comparison->within, error) ||
        !arguments_count(arguments, &option_levels, 1, MAX_LEVELS, &comparison->levels, error))
        return false;
    if (comparison->loosest_tolerance < 1e-16 ||
        comparison->loosest_tolerance > METHOD_MAX_TOLERANCE)
        return error_set(error, ERROR_INPUT, "--tol must be from 1e-16 to %s",
                         number_text(METHOD_MAX_TOLERANCE).text);
    if (comparison->largest_step == 0)
        comparison->largest_step = fmin(0.1, comparison->duration / 10);
    return read_methods(comparison, arguments, error);
}

/* Rounded so that it prints as a person would type it. */
static double tidy(double value)
{
    number_parse(number_rounded(value, 14).text, &value);
    return value;
}

/* Steps fall as 1, 0.5, 0.2, 0.1 and so on, and tolerances by 100 each time. */
static void plan_ladder(const Comparison *comparison, Ladder *ladder)
{
    static const double within_decade[] = {1, 0.5, 0.2};
    for (size_t level = 0; level < comparison->levels; level++) {
        Integration integration = {.method = ladder->method};
        size_t decades = level / 3;
        if (ladder->method->adaptive)
            integration.tolerance = tidy(comparison->loosest_tolerance / pow(100, (double)level));
        else
            integration.step = tidy(comparison->largest_step * within_decade[level % 3] /
                                    pow(10, (double)decades));
        if (ladder->method->adaptive && integration.tolerance < 1e-16)
            break;
        ladder->trials[ladder->count++].integration = integration;
    }
}

static double cost_of(const Trial *trial)
{
    const Integration *integration = &trial->integration;
    return integration->method->adaptive ? ADAPTIVE_COST
                                         : integration->method->order / integration->step;
}

/* Returns the cost of the whole comparison. */
static double plan_ladders(const Comparison *comparison)
{
    double cost = REFERENCE_COST;
    for (size_t i = 0; i < comparison->ladder_count; i++) {
        Ladder *ladder = &comparison->ladders[i];
        plan_ladder(comparison, ladder);
        for (size_t level = 0; level < ladder->count; level++)
            cost += cost_of(&ladder->trials[level]);
    }
    return cost;
}

static bool climb(Comparison *comparison, Ladder *ladder, double whole_cost, Error *error)
{
    Meter *meter = &comparison->meter;
    for (size_t level = 0; level < ladder->count; level++) {
        Trial *trial = &ladder->trials[level];
        meter->from = meter->to;
        meter->to += cost_of(trial) / whole_cost;
        if (!trial_run(trial, &comparison->reference, trial->integration, error))
            return false;
        ladder->points[level] = (Point){trial->step, trial->error};
    }
    return true;
}

static bool run_trials(Comparison *comparison, const KernelCompiler *compiler, Error *error)
{
    const double whole_cost = plan_ladders(comparison);
    comparison->meter = progress_meter(&comparison->progress);
    comparison->meter.to = REFERENCE_COST / whole_cost;
    bool done = reference_compute(&comparison->reference, comparison->setup, comparison->duration,
                                  compiler, &comparison->meter, error);
    for (size_t i = 0; done && i < comparison->ladder_count; i++)
        done = climb(comparison, &comparison->ladders[i], whole_cost, error);
    progress_erase(&comparison->progress);
    return done;
}

static void add_row(Table *table, const ReferenceRun *reference, const Ladder *ladder, size_t level)
{
    const Trial *trial = &ladder->trials[level];
    bool adaptive = ladder->method->adaptive;
    double order = level ? trial_order(reference, trial - 1, trial) : NAN;
    table_text(table, "%s", ladder->method->name);
    table_number(table, trial->step, adaptive ? 2 : 6);
    table_number(table, adaptive ? trial->integration.tolerance : NAN, 6);
    if (trial->failed && !table->csv)
        table_text(table, "failed");
    else
        table_number(table, trial->error, 2);
    if (table->csv || isnan(order))
        table_number(table, order, 0);
    else
        table_text(table, "%s", number_fixed(order, 2).text);
    table_number(table, trial->drift, 2);
    table_number(table, trial->steps, 15);
    table_number(table, trial->evaluations, 15);
    table_number(table, trial->seconds, 2);
    table_end_row(table);
}

static bool write_table(const void *context, bool csv, FILE *file, Error *error)
{
    static const char *const headings[] = {"method", "dt",    "tol",         "error",   "order",
                                           "drift",  "steps", "evaluations", "seconds", NULL};
    const Comparison *comparison = context;
    Table table = {.csv = csv};
    for (const char *const *heading = headings; *heading; heading++)
        table_text(&table, "%s", *heading);
    table_end_row(&table);
    for (size_t i = 0; i < comparison->ladder_count; i++)
        for (size_t level = 0; level < comparison->ladders[i].count; level++)
            add_row(&table, &comparison->reference, &comparison->ladders[i], level);
    return table_print(&table, file, error);
}

/* The coarsest level from which every finer one is good enough too. */
static void write_advice(const Comparison *comparison, const Ladder *ladder, FILE *file)
{
    size_t level = ladder->count;
    while (level && ladder->trials[level - 1].error <= comparison->within)
        level--;
    if (level == ladder->count)
        return;
    const Integration *integration = &ladder->trials[level].integration;
    bool adaptive = ladder->method->adaptive;
    fprintf(file, "  --method %s %s %s\n", ladder->method->name, adaptive ? "--tol" : "--dt",
            number_text(adaptive ? integration->tolerance : integration->step).text);
}

static void write_findings(const void *context, FILE *file)
{
    const Comparison *comparison = context;
    const ReferenceRun *reference = &comparison->reference;
    if (reference->duration < comparison->duration)
        fprintf(file,
                "The motion is chaotic or unstable. After t = %s rounding errors alone grow past\n"
                "%s, and soon make the reference meaningless: no method can be trusted there.\n",
                number_text(reference->duration).text, number_text(COMPARE_TRUST).text);
    fprintf(file,
            "Errors are the largest up to t = %s.\nThe reference, by %s, is good to about %s.\n",
            number_text(reference->duration).text, reference->method->name,
            number_rounded(fmax(reference->uncertainty, 1e-16 * reference->size), 1).text);
    bool any = false;
    for (size_t i = 0; i < comparison->ladder_count; i++) {
        const Ladder *ladder = &comparison->ladders[i];
        any |= ladder->trials[ladder->count - 1].error <= comparison->within;
    }
    fprintf(file,
            any ? "For an error within %s:\n"
                : "No run has an error within %s; try more --levels or a shorter --time.\n",
            number_text(comparison->within).text);
    for (size_t i = 0; i < comparison->ladder_count; i++)
        write_advice(comparison, &comparison->ladders[i], file);
}

static bool write_report(Comparison *comparison, const Arguments *arguments, Error *error)
{
    Series *series = ARENA_NEW(&comparison->arena, Series, comparison->ladder_count);
    if (!series)
        return error_no_memory(error);
    for (size_t i = 0; i < comparison->ladder_count; i++) {
        const Ladder *ladder = &comparison->ladders[i];
        series[i] =
            (Series){ladder->method->name, ladder->points, ladder->count, CURVE_MARKED_LINE};
    }
    Chart chart = {.x = {.name = "step", .unit = "s", .logarithmic = true},
                   .y = {.name = "error", .logarithmic = true},
                   .series = series,
                   .series_count = comparison->ladder_count};
    return report_write(&(Report){&chart, write_table, write_findings, comparison}, arguments,
                        error);
}

static bool compare_methods(const Arguments *arguments, Error *error)
{
    Comparison comparison = {.setup = options_read_setup(arguments, error)};
    const KernelCompiler *compiler = NULL;
    /* Unless an engine is named, all runs are bytecode, so that their times compare. */
    bool done = comparison.setup && read_request(&comparison, arguments, error) &&
                (!arguments_has(arguments, &option_engine) ||
                 options_read_engine(arguments, &compiler, error)) &&
                report_check(arguments, error) && run_trials(&comparison, compiler, error) &&
                write_report(&comparison, arguments, error);
    options_note_engine(arguments);
    reference_free(&comparison.reference);
    setup_destroy(comparison.setup);
    arena_free(&comparison.arena);
    return done;
}

static OptionList compare_options = {&option_time,    &option_methods, &option_largest,
                                     &option_loosest, &option_levels,  &option_within,
                                     &option_engine,  &option_csv,     NULL};

const Subcommand compare_subcommand = {.name = "compare",
                                       .operands = "MODEL [SETTING...]",
                                       .summary =
                                           "Measure the error, order and cost of each method",
                                       .least_words = 1,
                                       .most_words = SIZE_MAX,
                                       .options = {model_options, compare_options, file_options},
                                       .run = compare_methods};
