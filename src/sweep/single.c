#include "sweep/single.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/sampler.h"
#include "sweep/summary.h"

/* Steps between looks for a cancellation. */
enum { STEP_BUDGET = 256 };

typedef struct {
    const SweepSpec *spec;
    const SweepQueue *queue;
    SweepResult *result;
    Sim *sim;
    double *row;
    size_t *required;     /* the columns that are read */
    UserProgram *program; /* or NULL */
} Run;

static bool start_controller(const SweepSpec *spec, uint64_t point, Sim *sim, Error *error)
{
    if (!spec->design)
        return true;
    Command command = {.kind = COMMAND_CONTROL,
                       .controller = spec->design(spec->request, sim_setup(sim),
                                                  grid_noise_seed(&spec->grid, point), error)};
    if (!command.controller)
        return false;
    bool started = sim_apply(sim, &command, error);
    controller_release(command.controller);
    return started;
}

/* Loading into the last point's simulation keeps the kernels that the two have in common. */
static bool start(const SweepSpec *spec, uint64_t point, const Setup *setup, Sim **sim,
                  Error *error)
{
    const Schedule schedule = {.end = spec->duration, .until = spec->until};
    const SimOptions options =
        schedule_sim_options(&schedule, (SimOptions){.compiler = spec->compiler});
    if (!*sim)
        *sim = sim_create(setup, &options, error);
    else if (!sim_apply(*sim, &(Command){.kind = COMMAND_LOAD, .setup = setup}, error))
        return false;
    return *sim && sim_watch(*sim, spec->until, spec->section, error) &&
           start_controller(spec, point, *sim, error);
}

bool single_can_start(const SweepSpec *spec, const Setup *setup, Error *error)
{
    Sim *sim = NULL;
    bool started = start(spec, 0, setup, &sim, error);
    sim_destroy(sim);
    return started;
}

static bool add_row(Run *run, Error *error)
{
    return result_add_row(run->result, run->spec, run->row, NULL, error);
}

static SimStatus take_answer(Run *run, Error *error)
{
    const Responder responder = program_responder(run->program);
    Answer answer;
    const Reply reply = responder.ask(responder.context, run->sim, &answer, error);
    if (reply == REPLY_ANSWERED)
        return sim_answer(run->sim, answer, error) ? SIM_BUSY : SIM_FAILED;
    return reply == REPLY_PENDING ? SIM_BUSY : SIM_FAILED;
}

/* Whether a run that has stopped can go on, as it only awaited an outside controller. */
static bool recovers(Run *run, Error *error)
{
    return run->program && sim_awaits_answer(run->sim) && take_answer(run, error) != SIM_FAILED;
}

static bool add_every_row(Run *run, Error *error)
{
    const SweepSpec *spec = run->spec;
    const Schedule rows = {spec->spacing, spec->from, spec->duration, spec->until, spec->section};
    Sampler sampler;
    if (!sampler_start(&sampler, &rows, run->sim, error))
        return false;
    while (!queue_is_cancelled(run->queue)) {
        const SampleStatus status =
            sampler_next(&sampler, run->sim, rows.end, STEP_BUDGET, run->row, error);
        if (status == SAMPLE_REACHED || status == SAMPLE_UNTIL)
            break;
        if ((status == SAMPLE_FAILED && !recovers(run, error)) ||
            (status == SAMPLE_ROW && !add_row(run, error)))
            return false;
    }
    return true;
}

static bool run_to_end(Run *run, Summary *summary, Error *error)
{
    while (!queue_is_cancelled(run->queue)) {
        const Leg leg = summary_next_leg(summary, STEP_BUDGET);
        const SimStatus status = sim_advance(run->sim, leg.time, leg.step_budget, error);
        if ((status == SIM_FAILED && !recovers(run, error)) || !summary_follow(summary, error))
            return false;
        if (status == SIM_UNTIL || (status == SIM_REACHED && leg.time == run->spec->duration))
            return true;
    }
    return error_set(error, ERROR_FAILED, "the sweep was stopped");
}

static bool add_last_row(Run *run, Error *error)
{
    const SweepSpec *spec = run->spec;
    const SummarySpec asked = {spec->statistics, spec->statistic_count, spec->from,
                               spec->duration,   spec->spacing,         .compiler = spec->compiler};
    Summary *summary = summary_create(&asked, run->sim, error);
    Text remarks = {0};
    const bool added =
        summary && run_to_end(run, summary, error) && sim_read_row(run->sim, run->row, error) &&
        add_row(run, error) &&
        summary_finish(summary, run->row, run->result->cells + spec->column_count, &remarks, error);
    run->result->remarks = remarks.data;
    summary_destroy(summary);
    return added;
}

static bool simulate(Run *run, Error *error)
{
    const SweepSpec *spec = run->spec;
    for (size_t i = 0; i < spec->column_count + spec->statistic_count; i++)
        run->required[i] = i < spec->column_count ? spec->columns[i]
                                                  : spec->statistics[i - spec->column_count].column;
    sim_require_outputs(run->sim, run->required, spec->column_count + spec->statistic_count);
    if (!(sweep_has_many_rows(spec) ? add_every_row(run, error) : add_last_row(run, error)))
        return false;
    const char *warning = sim_take_warning(run->sim);
    run->result->warning = warning ? strdup(warning) : NULL;
    return !warning || run->result->warning || error_no_memory(error);
}

static bool simulate_with_program(Run *run, Error *error)
{
    if (!run->spec->program.command)
        return simulate(run, error);
    run->program = program_create(&run->spec->program, error);
    const bool is_done =
        run->program && simulate(run, error) && program_finish(run->program, error);
    program_destroy(run->program);
    return is_done;
}

void single_run(const SweepSpec *spec, Setup *setup, SweepQueue *queue, SweepResult *result,
                Sim **sim)
{
    double *row = calloc(columns_of(setup->model).count, sizeof *row);
    size_t *required = calloc(spec->column_count + MAX_STATISTICS, sizeof *required);
    Error error;
    if (!row || !required)
        (void)error_no_memory(&error);
    const bool done =
        row && required && grid_apply(&spec->grid, result->point, setup, &error) &&
        start(spec, result->point, setup, sim, &error) &&
        result_note_move(result, sim_assembly_note(*sim), &error) &&
        simulate_with_program(&(Run){spec, queue, result, *sim, .row = row, .required = required},
                              &error);
    if (*sim)
        sim_require_outputs(*sim, NULL, 0);
    if (!done && !sweep_has_many_rows(spec))
        result->row_count = 0;
    queue_finish(queue, result, done ? NULL : &error);
    free(row);
    free(required);
}

void single_work(const SweepSpec *spec, Setup *setup, SweepQueue *queue)
{
    Sim *sim = NULL;
    for (SweepResult *result; (result = queue_take(queue, true));)
        single_run(spec, setup, queue, result, &sim);
    sim_destroy(sim);
}
