#include "sweep/single.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Steps between looks for a cancellation. */
enum { STEP_BUDGET = 256 };

typedef struct {
    const SweepSpec *spec;
    const SweepQueue *queue;
    SweepResult *result;
    Sim *sim;
    double *row;
    Tally tally;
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
    if (*sim ? !sim_apply(*sim, &(Command){.kind = COMMAND_LOAD, .setup = setup}, error)
             : !(*sim =
                     sim_create(setup,
                                &(SimOptions){.compiler = spec->compiler,
                                              .allows_gaps = true,
                                              .duration = spec->until ? fmin(spec->duration,
                                                                             METHOD_USUAL_DURATION)
                                                                      : spec->duration},
                                error)))
        return false;
    return sim_watch(*sim, spec->until, spec->section, error) &&
           start_controller(spec, point, *sim, error);
}

bool single_can_start(const SweepSpec *spec, const Setup *setup, Error *error)
{
    Sim *sim = NULL;
    bool started = start(spec, 0, setup, &sim, error);
    sim_destroy(sim);
    return started;
}

static bool peek(void *sim, double time, double *row, Error *error)
{
    return sim_peek_row(sim, time, row, error);
}

static bool add_row(Run *run, Error *error)
{
    return sim_read_row(run->sim, run->row, error) &&
           result_add_row(run->result, run->spec, run->row, &run->tally, error);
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

/* With `tallying` it goes a step at a time, so that each stretch is smooth and can be read. */
static SimStatus advance(Run *run, double end, bool tallying, Error *error)
{
    SimStatus status;
    do {
        Piece piece = {sim_time(run->sim), .read_row = peek, .context = run->sim, .row = run->row};
        status = sim_advance(run->sim, end, tallying ? 1 : STEP_BUDGET, error);
        if (status == SIM_FAILED && run->program && sim_awaits_answer(run->sim))
            status = take_answer(run, error);
        piece.to = sim_time(run->sim);
        bool is_instant = piece.to - piece.from <= DBL_EPSILON * piece.to;
        if (status != SIM_FAILED && tallying && !is_instant &&
            !tally_add(&run->tally, &piece, run->spec->spacing, error))
            return SIM_FAILED;
        if (status == SIM_SECTION && piece.to >= run->spec->from && !add_row(run, error))
            return SIM_FAILED;
    } while ((status == SIM_BUSY || status == SIM_SECTION) && !queue_is_cancelled(run->queue));
    return status;
}

static bool simulate(Run *run, Error *error)
{
    const SweepSpec *spec = run->spec;
    SimStatus status = SIM_REACHED;
    for (size_t i = 0; i < spec->column_count + spec->statistic_count; i++)
        run->required[i] = i < spec->column_count ? spec->columns[i]
                                                  : spec->statistics[i - spec->column_count].column;
    sim_require_outputs(run->sim, run->required, spec->column_count + spec->statistic_count);
    tally_start(&run->tally, spec->statistics, spec->statistic_count);
    if (spec->statistic_count)
        status = advance(run, spec->from, false, error);
    /* A step can no longer be read once a controller has ticked at its end. */
    if (spec->statistic_count && status == SIM_REACHED)
        status = advance(run, nextafter(spec->duration, 0), true, error);
    if (status == SIM_REACHED)
        status = advance(run, spec->duration, false, error);
    if (status == SIM_FAILED || (!spec->section && !add_row(run, error)))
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
    if (!is_done && !run->spec->section)
        run->result->row_count = 0;
    return is_done;
}

void single_run(const SweepSpec *spec, Setup *setup, SweepQueue *queue, SweepResult *result,
                Sim **sim)
{
    double *row = calloc(columns_of(setup->model).count, sizeof *row);
    size_t *required = calloc(spec->column_count + MAX_STATISTICS, sizeof *required);
    Error error;
    const bool done =
        ((row && required) || error_no_memory(&error)) &&
        grid_apply(&spec->grid, result->point, setup, &error) &&
        start(spec, result->point, setup, sim, &error) &&
        result_note_move(result, sim_assembly_note(*sim), &error) &&
        simulate_with_program(&(Run){spec, queue, result, *sim, .row = row, .required = required},
                              &error);
    if (*sim)
        sim_require_outputs(*sim, NULL, 0);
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
