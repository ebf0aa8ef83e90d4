/* pendula lyapunov: the spectrum, and how far it has converged. */
#include "study/lyapunov.h"

#include <math.h>

#include "base/number.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/subcommand.h"
#include "study/variational.h"
#include "table/table.h"

/* Exponents converge slowly, so this is far longer than other commands run for. */
#define DEFAULT_END 1000.0

enum { CHARTED_EXPONENTS = 6 };

static const Option option_end = {"--time", "SECONDS", "how long to simulate (1000)", OPTION_PLAIN,
                                  GROUP_TIME};
static const Option option_settle = {"--from", "SECONDS",
                                     "leave out all before this time (a tenth of --time)",
                                     OPTION_PLAIN, GROUP_TIME};
static const Option option_count = {"--count", "N", "find only the N largest exponents",
                                    OPTION_PLAIN, GROUP_OUTPUT};

typedef struct {
    LyapunovRequest request;
    LyapunovSpectrum spectrum;
    bool is_whole;
} Study;

static bool read_request(Study *study, const Arguments *arguments, const Setup *setup, Error *error)
{
    LyapunovRequest *request = &study->request;
    size_t size;
    if (!variational_dimension(setup, &size, error))
        return false;
    *request = (LyapunovRequest){.end = DEFAULT_END, .count = size};
    if (!arguments_number(arguments, &option_end, POSITIVE, &request->end, error))
        return false;
    request->from = request->end / 10;
    if (!arguments_number(arguments, &option_settle, NOT_NEGATIVE, &request->from, error) ||
        !arguments_count(arguments, &option_count, 1, size, &request->count, error))
        return false;
    if (request->from >= request->end)
        return error_set(error, ERROR_INPUT, "--from %s leaves no time; raise --time from %s",
                         number_text(request->from).text, number_text(request->end).text);
    study->is_whole = request->count == size;
    return options_check_step(setup->integration.step, request->end, error) &&
           options_read_engine(arguments, &request->compiler, error);
}

static bool write_table(const void *context, bool csv, FILE *file, Error *error)
{
    const LyapunovSpectrum *spectrum = &((const Study *)context)->spectrum;
    Table table = {.csv = csv};
    table_row(&table, "index", csv ? "exponent" : "exponent (1/s)", "uncertainty");
    for (size_t k = 0; k < spectrum->count; k++) {
        table_text(&table, "%zu", k + 1);
        table_number(&table, spectrum->exponents[k].value, 4);
        table_number(&table, spectrum->exponents[k].uncertainty, 2);
        table_end_row(&table);
    }
    return table_print(&table, file, error);
}

static void write_verdict(const Study *study, FILE *file)
{
    const Exponent *largest = study->spectrum.exponents;
    if (study->spectrum.is_unresolved)
        fputs("Undecided: the step cannot resolve every exponent.\n", file);
    else if (largest->value > 2 * largest->uncertainty)
        fprintf(file, "Chaotic or unstable: a small difference doubles every %s s.\n",
                number_rounded(log(2) / largest->value, 2).text);
    else if (largest->value > largest->uncertainty)
        fputs("Undecided: the largest exponent is near its uncertainty. Raise --time.\n", file);
    else if (largest->value >= -largest->uncertainty)
        fputs("No chaos found: the largest exponent is 0 within its uncertainty.\n", file);
    else
        fputs("Stable: neighbouring runs converge.\n", file);
}

static void write_findings(const void *context, FILE *file)
{
    const Study *study = context;
    const LyapunovSpectrum *spectrum = &study->spectrum;
    const Exponent *largest = spectrum->exponents;
    double sum = spectrum_sum(spectrum);
    fprintf(file, "Averaged from t = %s to %s, by %s.\n",
            number_rounded(study->request.from, 12).text, number_text(study->request.end).text,
            spectrum->method->name);
    if (study->is_whole)
        fprintf(file, "The exponents sum to %s.\n", number_rounded(sum, 6).text);
    write_verdict(study, file);
    if (largest->value > 2 * largest->uncertainty && sum < -largest->uncertainty)
        fprintf(file, "The Kaplan-Yorke dimension is %s.\n",
                number_fixed(spectrum_dimension(spectrum), 2).text);
    if (spectrum->may_miss_jumps)
        fputs("Caution: the forces use sign, if, floor, mod or wrap. If they jump as the state\n"
              "changes, the exponents leave out what the jumps do.\n",
              file);
}

static bool write_report(const Study *study, const Arguments *arguments, Error *error)
{
    static const char *const names[CHARTED_EXPONENTS] = {"1", "2", "3", "4", "5", "6"};
    const LyapunovSpectrum *spectrum = &study->spectrum;
    size_t count = spectrum->count < CHARTED_EXPONENTS ? spectrum->count : CHARTED_EXPONENTS;
    Point points[CHARTED_EXPONENTS][LYAPUNOV_MARKS];
    Series series[CHARTED_EXPONENTS];
    for (size_t k = 0; k < count; k++) {
        for (size_t mark = 0; mark < LYAPUNOV_MARKS; mark++)
            points[k][mark] =
                (Point){spectrum->times[mark], spectrum->exponents[k].estimates[mark]};
        series[k] = (Series){names[k], points[k], LYAPUNOV_MARKS, CURVE_LINE};
    }
    Chart chart = {.x = {.name = "t", .unit = "s"},
                   .y = {.name = "estimate", .unit = "1/s"},
                   .series = series,
                   .series_count = count};
    return report_write(&(Report){&chart, write_table, write_findings, study}, arguments, error);
}

static void warn(const Study *study)
{
    const LyapunovSpectrum *spectrum = &study->spectrum;
    if (spectrum->warning.kind != ERROR_NONE)
        output_message("pendula: warning: %s", spectrum->warning.message);
    if (!spectrum->is_unresolved)
        return;
    const char *remedy =
        spectrum->method->adaptive ? "lower --tol" : "lower --dt, or use an adaptive method";
    output_message("pendula: warning: the step cannot resolve every exponent: all of them must sum "
                   "to the mean divergence, %s, and those found sum to %s; %s",
                   number_rounded(spectrum->divergence, 6).text,
                   number_rounded(spectrum_sum(spectrum), 6).text, remedy);
}

static bool find_spectrum(const Arguments *arguments, Error *error)
{
    Setup *setup = options_read_setup(arguments, error);
    Study study = {0};
    bool done = setup && read_request(&study, arguments, setup, error) &&
                report_check(arguments, error) && options_check_assembly(setup, error);
    if (done) {
        options_note_unused(&setup->integration);
        Progress progress;
        study.request.meter = progress_meter(&progress);
        done = lyapunov_compute(&study.spectrum, setup, &study.request, error);
        progress_erase(&progress);
        if (done)
            warn(&study);
        done = done && write_report(&study, arguments, error);
        options_note_engine(arguments);
    }
    spectrum_free(&study.spectrum);
    setup_destroy(setup);
    return done;
}

static OptionList lyapunov_options = {&option_end, &option_settle, &option_count, &option_csv,
                                      NULL};

const Subcommand lyapunov_subcommand = {
    .name = "lyapunov",
    .operands = "MODEL [SETTING...]",
    .summary = "Find the Lyapunov exponents, which measure chaos",
    .group = COMMANDS_ANALYSE,
    .page = "pendula-lyapunov(7)",
    .options = {model_options, lyapunov_options, integration_options, file_options},
    .run = find_spectrum};
