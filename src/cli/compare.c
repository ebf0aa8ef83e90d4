/* pendula compare: the error, order, drift and cost of each method over a range of steps. */
#include <math.h>
#include <string.h>

#include "base/list.h"
#include "base/number.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/subcommand.h"
#include "study/convergence.h"
#include "table/table.h"

enum { DEFAULT_LEVELS = 7 };

static const Option option_methods = {"--method", "A,B", "compare only these methods",
                                      OPTION_REPEATS, GROUP_INTEGRATION};
static const Option option_largest = {"--dt", "STEP", "the largest fixed step (0.1)", OPTION_PLAIN,
                                      GROUP_INTEGRATION};
static const Option option_loosest = {"--tol", "TOLERANCE", "the loosest tolerance (0.001)",
                                      OPTION_PLAIN, GROUP_INTEGRATION};
static const Option option_levels = {"--levels", "N", "steps or tolerances for each method (7)",
                                     OPTION_PLAIN, GROUP_INTEGRATION};
static const Option option_within = {
    "--within", "ERROR", "recommend a setting for this error (1e-6)", OPTION_PLAIN, GROUP_OUTPUT};

typedef struct {
    Arena arena;
    Convergence study;
    double within;
} Comparison;

static void add_method(Comparison *comparison, const Method *method)
{
    for (size_t i = 0; i < comparison->study.method_count; i++)
        if (comparison->study.methods[i].method == method)
            return;
    comparison->study.methods[comparison->study.method_count++].method = method;
}

static bool read_methods(Comparison *comparison, const Arguments *arguments, Error *error)
{
    comparison->study.methods = ARENA_NEW(&comparison->arena, MethodTrials, method_count());
    if (!comparison->study.methods)
        return error_no_memory(error);
    const char *list;
    for (size_t n = 0; (list = arguments_nth(arguments, &option_methods, n)); n++) {
        List names;
        if (!list_split(&comparison->arena, list, &names, error))
            return false;
        for (size_t i = 0; i < names.count; i++) {
            const Method *method;
            if (!method_find(names.items[i], &method, error))
                return false;
            if (!method)
                return error_set(error, ERROR_INPUT, "name the methods to compare; auto is none");
            add_method(comparison, method);
        }
    }
    for (size_t i = 0; !arguments_has(arguments, &option_methods) && i < method_count(); i++)
        add_method(comparison, method_at(i));
    return true;
}

static bool read_request(Comparison *comparison, const Arguments *arguments, Error *error)
{
    comparison->study.duration = DEFAULT_DURATION;
    comparison->study.loosest_tolerance = 1e-3;
    comparison->within = 1e-6;
    comparison->study.levels = DEFAULT_LEVELS;
    if (!arguments_number(arguments, &option_time, POSITIVE, &comparison->study.duration, error) ||
        !arguments_number(arguments, &option_largest, POSITIVE, &comparison->study.largest_step,
                          error) ||
        !arguments_number(arguments, &option_loosest, POSITIVE,
                          &comparison->study.loosest_tolerance, error) ||
        !arguments_number(arguments, &option_within, POSITIVE, &comparison->within, error) ||
        !arguments_count(arguments, &option_levels, 1, CONVERGENCE_MAX_LEVELS,
                         &comparison->study.levels, error) ||
        !arguments_check_range(&option_loosest, comparison->study.loosest_tolerance, 1e-16,
                               METHOD_MAX_TOLERANCE, error))
        return false;
    if (comparison->study.largest_step == 0)
        comparison->study.largest_step = fmin(0.1, comparison->study.duration / 10);
    return options_check_step(comparison->study.largest_step, comparison->study.duration, error) &&
           read_methods(comparison, arguments, error);
}

static void add_row(Table *table, const ReferenceRun *reference, const MethodTrials *runs,
                    size_t level)
{
    const Trial *trial = &runs->trials[level];
    bool adaptive = runs->method->adaptive;
    double order = level ? trial_order(reference, trial - 1, trial) : NAN;
    table_text(table, "%s", runs->method->name);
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
    const Comparison *comparison = context;
    Table table = {.csv = csv};
    table_row(&table, "method", "dt", "tol", "error", "order", "drift", "steps", "evaluations",
              "seconds");
    for (size_t i = 0; i < comparison->study.method_count; i++)
        for (size_t level = 0; level < comparison->study.methods[i].count; level++)
            add_row(&table, &comparison->study.reference, &comparison->study.methods[i], level);
    return table_print(&table, file, error);
}

/* The coarsest level from which every finer one is good enough too. */
static void write_advice(const Comparison *comparison, const MethodTrials *runs, FILE *file)
{
    size_t level = runs->count;
    while (level && runs->trials[level - 1].error <= comparison->within)
        level--;
    if (level == runs->count)
        return;
    const Integration *integration = &runs->trials[level].integration;
    bool adaptive = runs->method->adaptive;
    fprintf(file, "  --method %s %s %s\n", runs->method->name, adaptive ? "--tol" : "--dt",
            number_text(adaptive ? integration->tolerance : integration->step).text);
}

static void write_findings(const void *context, FILE *file)
{
    const Comparison *comparison = context;
    const ReferenceRun *reference = &comparison->study.reference;
    if (reference->duration < comparison->study.duration)
        fprintf(file,
                "The motion is chaotic or unstable. After t = %s rounding errors alone grow past\n"
                "%s, and soon make the reference meaningless: no method can be trusted there.\n",
                number_text(reference->duration).text, number_text(COMPARE_TRUST).text);
    fprintf(file,
            "Errors are the largest up to t = %s.\nThe reference, by %s, is good to about %s.\n",
            number_text(reference->duration).text, reference->method->name,
            number_rounded(fmax(reference->uncertainty, 1e-16 * reference->size), 1).text);
    bool any = false;
    for (size_t i = 0; i < comparison->study.method_count; i++) {
        const MethodTrials *runs = &comparison->study.methods[i];
        any |= runs->trials[runs->count - 1].error <= comparison->within;
    }
    fprintf(file,
            any ? "For an error within %s:\n"
                : "No run has an error within %s; try more --levels or a shorter --time.\n",
            number_text(comparison->within).text);
    for (size_t i = 0; i < comparison->study.method_count; i++)
        write_advice(comparison, &comparison->study.methods[i], file);
}

static bool write_report(Comparison *comparison, const Arguments *arguments, Error *error)
{
    Series *series = ARENA_NEW(&comparison->arena, Series, comparison->study.method_count);
    if (!series)
        return error_no_memory(error);
    for (size_t i = 0; i < comparison->study.method_count; i++) {
        const MethodTrials *runs = &comparison->study.methods[i];
        Point *points = ARENA_NEW(&comparison->arena, Point, runs->count);
        if (!points)
            return error_no_memory(error);
        for (size_t level = 0; level < runs->count; level++)
            points[level] = (Point){runs->trials[level].step, runs->trials[level].error};
        series[i] = (Series){runs->method->name, points, runs->count, CURVE_MARKED_LINE};
    }
    Chart chart = {.x = {.name = "step", .unit = "s", .logarithmic = true},
                   .y = {.name = "error", .logarithmic = true},
                   .series = series,
                   .series_count = comparison->study.method_count};
    return report_write(&(Report){&chart, write_table, write_findings, comparison}, arguments,
                        error);
}

static bool compare_methods(const Arguments *arguments, Error *error)
{
    Comparison comparison = {.study.setup = options_read_setup(arguments, error)};
    const KernelCompiler *compiler = NULL;
    /* Unless an engine is named, all runs are bytecode, so that their times compare. */
    bool done = comparison.study.setup && read_request(&comparison, arguments, error) &&
                (!arguments_has(arguments, &option_engine) ||
                 options_read_engine(arguments, &compiler, error)) &&
                report_check(arguments, error) &&
                options_check_assembly(comparison.study.setup, error);
    Progress progress;
    comparison.study.meter = progress_meter(&progress);
    done = done && convergence_run(&comparison.study, compiler, error);
    progress_erase(&progress);
    if (done && comparison.study.reference.warning.kind != ERROR_NONE)
        output_message("pendula: warning: in the reference run, %s",
                       comparison.study.reference.warning.message);
    done = done && write_report(&comparison, arguments, error);
    options_note_engine(arguments);
    reference_free(&comparison.study.reference);
    setup_destroy(comparison.study.setup);
    arena_free(&comparison.arena);
    return done;
}

static OptionList compare_options = {&option_time,    &option_methods, &option_largest,
                                     &option_loosest, &option_levels,  &option_within,
                                     &option_engine,  &option_csv,     NULL};

const Subcommand compare_subcommand = {
    .name = "compare",
    .operands = "MODEL [SETTING...]",
    .summary = "Measure the error, order and cost of each integration method",
    .group = COMMANDS_ANALYSE,
    .page = "pendula-accuracy(7)",
    .options = {model_options, compare_options, file_options},
    .run = compare_methods};
