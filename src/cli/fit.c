/* pendula fit: parameters from measured motion. */
#include "fit/fit.h"

#include "cli/data_options.h"
#include "cli/fit_options.h"
#include "cli/fit_report.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/picture.h"
#include "cli/progress.h"
#include "cli/subcommand.h"

/* These are read as the shared options of their names, and differ only in their help. */
static const Option option_end = {"--time", "SECONDS", "leave out all after this time",
                                  OPTION_PLAIN, GROUP_TIME};
static const Option option_curves = {"-o", "FILE",
                                     "also save data, fit and residual: CSV, .svg or .png",
                                     OPTION_WRITES, GROUP_OUTPUT};

typedef struct {
    Arena arena;
    FitRequest request;
    Measurements *files;
    size_t *parameters;
} Job;

static bool ask_for_parameters(const Setup *setup, Error *error)
{
    const Description *description = &setup->model->description;
    Text names = {0};
    for (size_t i = 0; i < description->parameter_count; i++)
        text_format(&names, "%s%s", i ? ", " : "", description->parameters[i].label.name);
    error_format(error, ERROR_INPUT, "fit needs --fit with the parameters to estimate; %s has %s",
                 description->source.name, names.length ? text_string(&names) : "none");
    text_free(&names);
    return false;
}

static bool read_parameters(Job *job, const Arguments *arguments, Error *error)
{
    const Setup *setup = job->request.setup;
    job->request.parameters = job->parameters =
        ARENA_NEW(&job->arena, size_t, setup->model->description.parameter_count);
    if (!job->parameters)
        return error_no_memory(error);
    if (!fit_options_read(arguments, setup, job->parameters, &job->request.parameter_count, error))
        return false;
    return job->request.parameter_count || ask_for_parameters(setup, error);
}

static bool read_files(Job *job, const Arguments *arguments, Error *error)
{
    FitRequest *request = &job->request;
    request->files = job->files = ARENA_NEW(&job->arena, Measurements, arguments->given_count);
    if (!job->files)
        return error_no_memory(error);
    while (arguments_nth(arguments, &option_data, request->file_count)) {
        const size_t n = request->file_count++;
        if (!data_options_read(arguments, n, request->setup->model, &job->files[n], error))
            return false;
    }
    return request->file_count ||
           error_set(error, ERROR_INPUT, "fit needs --data with a file of measurements");
}

static bool show_progress(void *context, double share, const double *values)
{
    (void)values;
    meter_report(context, share);
    return true;
}

static bool run_job(Job *job, const Arguments *arguments, Error *error)
{
    Progress progress;
    Meter meter = progress_meter(&progress);
    FitRequest request = job->request;
    request.on_progress = show_progress;
    request.context = &meter;
    Fit fit;
    bool done = fit_run(&fit, &request, error);
    progress_erase(&progress);
    if (done) {
        done = fit_report_write(&fit, &request, arguments, error);
        fflush(stdout);
        output_notes(&fit.warnings);
        options_note_engine(arguments);
    }
    fit_free(&fit);
    return done;
}

static bool fit_model(const Arguments *arguments, Error *error)
{
    for (GivenOption *given = arguments->given; given < arguments->given + arguments->given_count;
         given++)
        if (given->option == &option_end || given->option == &option_curves)
            given->option = given->option == &option_end ? &option_time : &option_file;
    Setup *setup = options_read_setup(arguments, error);
    Job job = {.request = {.setup = setup}};
    bool done = setup && read_parameters(&job, arguments, error) &&
                picture_check(arguments_value(arguments, &option_file), error) &&
                options_read_engine(arguments, &job.request.compiler, error) &&
                read_files(&job, arguments, error);
    if (done) {
        options_note_unused(&setup->integration);
        done = run_job(&job, arguments, error);
    }
    for (size_t k = 0; k < job.request.file_count; k++)
        measurements_free(&job.files[k]);
    arena_free(&job.arena);
    setup_destroy(setup);
    return done;
}

static OptionList fit_options = {&option_fit,    &option_from,  &option_end, &option_csv,
                                 &option_curves, &option_force, NULL};

const Subcommand fit_subcommand = {
    .name = "fit",
    .operands = "MODEL [SETTING...]",
    .summary = "Estimate parameters from measured motion",
    .group = COMMANDS_ANALYSE,
    .page = "pendula-fit(7)",
    .options = {model_options, data_options, fit_options, integration_options},
    .run = fit_model};
