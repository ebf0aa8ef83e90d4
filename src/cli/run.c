/* pendula run: simulate without a screen, and stream the rows as CSV. */
#include <stdlib.h>

#include "cli/control_options.h"
#include "cli/data_options.h"
#include "cli/headless.h"
#include "cli/interrupt.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/run_data.h"
#include "cli/run_summary.h"
#include "cli/stat_option.h"
#include "cli/subcommand.h"

typedef struct {
    Setup *setup;
    Schedule rows;
    RunData data;
    double last_printed; /* its time */
    double *row;
    size_t *picks;
    double *picked;
    size_t pick_count;
    RunSummary summary;
    Headless headless;
    Cleanup recording;
    OutputFile output;
    Progress progress;
} Run;

static bool print_row(Run *run, const double *row, Error *error)
{
    run->last_printed = row[0];
    for (size_t i = 0; i < run->pick_count; i++)
        run->picked[i] = row[run->picks[i]];
    csv_put_numbers(&run->output.row, run->picked, run->pick_count);
    run_data_put_values(&run->data, run->picks, run->pick_count, row[0], &run->output.row);
    csv_put_numbers(&run->output.row, run->summary.values, run->summary.count);
    /* Rows that pour onto the terminal are progress enough. */
    if (run->output.is_terminal)
        progress_postpone(&run->progress);
    return output_end_row(&run->output, error);
}

/* While measured rows are due, their times replace the schedule's. */
static bool take_scheduled_row(void *context, const double *row, Error *error)
{
    Run *run = context;
    return isfinite(run_data_due(&run->data)) || row[0] <= run->last_printed ||
           print_row(run, row, error);
}

static bool print_summary(Run *run, Error *error)
{
    Text notes = {0};
    const bool found = sim_read_row(session_sim(run->headless.session), run->row, error) &&
                       run_summary_finish(&run->summary, run->row, &notes, error);
    progress_erase(&run->progress);
    output_notes(&notes);
    text_free(&notes);
    return found && print_row(run, run->row, error);
}

static SimStatus advance(Run *run, Error *error)
{
    const double due = run_data_due(&run->data);
    const SimStatus status = session_advance(run->headless.session, fmin(due, run->rows.end),
                                             HEADLESS_STEP_BUDGET, error);
    if (!isfinite(due) || status == SIM_BUSY || status == SIM_FAILED)
        return status;
    Sim *sim = session_sim(run->headless.session);
    if (sim_time(sim) > run->last_printed &&
        (!sim_read_row(sim, run->row, error) || !print_row(run, run->row, error)))
        return SIM_FAILED;
    run->data.next++;
    return status == SIM_REACHED && due < run->rows.end ? SIM_BUSY : status;
}

static bool print_header(Run *run, Error *error)
{
    for (size_t i = 0; i < run->pick_count; i++)
        csv_put_text(&run->output.row, column_label(run->setup->model, run->picks[i]).name);
    run_data_put_names(&run->data, run->picks, run->pick_count, &run->output.row);
    if (!run_summary_put_names(&run->summary, run->setup->model, &run->output.row, error))
        return false;
    run->row = calloc(columns_of(run->setup->model).count, sizeof *run->row);
    run->picked = calloc(run->pick_count + 1, sizeof *run->picked);
    return run->picked && run->row ? output_end_row(&run->output, error) : error_no_memory(error);
}

static bool start_session(Run *run, const Arguments *arguments, Error *error)
{
    SessionOptions options = {.rows = run->rows,
                              .on_row = run->summary.count ? NULL : take_scheduled_row,
                              .context = run};
    /* Rows that nobody reads would only cut the steps up. */
    if (!options.on_row && !arguments_has(arguments, &option_record))
        options.rows.from = options.rows.end;
    return headless_start(&run->headless, arguments, run->setup, options, error);
}

static void end_recording(void *session)
{
    session_abandon_recording(session);
}

static bool start_recording(Run *run, const Arguments *arguments, Error *error)
{
    const char *trace = arguments_value(arguments, &option_record);
    /* A trace holds every column. */
    if (!trace) {
        sim_require_outputs(session_sim(run->headless.session), run->picks,
                            run->pick_count + run->summary.count);
        return true;
    }
    run->recording = (Cleanup){.run = end_recording, .context = run->headless.session};
    ending_add(&run->recording);
    return session_record(run->headless.session, trace, arguments_has(arguments, &option_force),
                          error);
}

/* The statistics' columns are listed after the picks, since they too must have values. */
static bool read_cells(Run *run, const Arguments *arguments, Error *error)
{
    const RunSummary *summary = &run->summary;
    run->picks = options_read_columns(arguments, run->setup->model, &run->pick_count, error);
    if (!run->picks || !run_summary_read(&run->summary, arguments, run->setup, &run->rows, error))
        return false;
    if (summary->count == 0)
        return true;
    run->data.sets_times = false;
    if (!arguments_has(arguments, &option_columns))
        run->pick_count = 0;
    size_t *picks = realloc(run->picks, (run->pick_count + summary->count) * sizeof *picks);
    if (!picks)
        return error_no_memory(error);
    run->picks = picks;
    for (size_t i = 0; i < summary->count; i++)
        picks[run->pick_count + i] = summary->statistics[i].column;
    return true;
}

/* All input is checked before any file is touched. */
static bool prepare(Run *run, const Arguments *arguments, Error *error)
{
    return (run->setup = options_read_setup(arguments, error)) &&
           run_data_read(&run->data, arguments, run->setup, &run->rows, error) &&
           read_cells(run, arguments, error) &&
           control_options_check_used(arguments, run->setup, error) &&
           start_session(run, arguments, error) && start_recording(run, arguments, error) &&
           output_open_stream(&run->output, arguments, error);
}

static bool simulate(Run *run, Error *error)
{
    options_note_unused(&run->setup->integration);
    SimStatus status = print_header(run, error) ? SIM_BUSY : SIM_FAILED;
    const Meter meter = run->summary.spec.meter = progress_meter(&run->progress);
    progress_postpone(&run->progress);
    while (status == SIM_BUSY && !interrupt_pending(run->output.file)) {
        status = run->summary.count
                     ? run_summary_advance(&run->summary, run->headless.session, error)
                     : advance(run, error);
        headless_pass_on_warning(&run->headless);
        if (status == SIM_BUSY && run->rows.end > 0)
            meter_report(&meter, sim_time(session_sim(run->headless.session)) / run->rows.end);
    }
    progress_erase(&run->progress);
    const bool has_ended = status == SIM_REACHED || status == SIM_UNTIL;
    if (has_ended && run->summary.count && !print_summary(run, error))
        status = SIM_FAILED;
    if (has_ended && run->rows.section && run->last_printed == -INFINITY)
        output_message("pendula: --section found no crossing; a jump across zero does not count");
    /* The rows before a failure are kept, so its trace ends cleanly too. */
    Error later;
    const bool failed = status == SIM_FAILED || !program_finish(run->headless.program, error);
    return session_stop_recording(run->headless.session, failed ? &later : error) && !failed;
}

static bool run_model(const Arguments *arguments, Error *error)
{
    Run run = {.last_printed = -INFINITY};
    bool done = prepare(&run, arguments, error);
    if (done) {
        interrupt_catch();
        done = simulate(&run, error);
        options_note_engine(arguments);
    }
    done = output_close(&run.output, done, error);
    ending_remove(&run.recording);
    run_summary_free(&run.summary);
    headless_free(&run.headless);
    free(run.picks);
    free(run.picked);
    free(run.row);
    measurements_free(&run.data.measurements);
    setup_destroy(run.setup);
    return done;
}

static OptionList run_options = {&option_stat, &option_record, NULL};

const Subcommand run_subcommand = {.name = "run",
                                   .operands = "MODEL [SETTING...]",
                                   .summary = "Simulate without a screen, and print CSV",
                                   .group = COMMANDS_SIMULATE,
                                   .options = {model_options, row_options, run_options,
                                               data_options, integration_options, file_options,
                                               control_options},
                                   .run = run_model};
