#include "trace/takeover.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

/* The longest that a person should wait after the key. */
#define MAX_WAIT CLOCKS_PER_SEC
enum { CLOCK_CHECK_INTERVAL = 256 };

static bool advance_before(Sim *sim, double time, clock_t deadline)
{
    Error ignored;
    SimStatus status = SIM_BUSY;
    while ((status == SIM_BUSY || status == SIM_SECTION) && clock() < deadline)
        status = sim_advance(sim, time, CLOCK_CHECK_INTERVAL, &ignored);
    return sim_time(sim) == time;
}

/* The simulation stops at the tick by itself. */
static bool give_answer(Sim *sim, const TraceReader *reader, clock_t deadline)
{
    Error ignored;
    advance_before(sim, reader->place.time + 1, deadline);
    return sim_time(sim) == reader->place.time && sim_answer(sim, reader->answer, &ignored);
}

static bool gives_row(Sim *sim, const Csv *csv)
{
    Error ignored;
    double *row = calloc(csv->column_count, sizeof *row);
    bool is_same = row && sim_read_row(sim, row, &ignored);
    for (size_t i = 0; is_same && i + 1 < csv->column_count; i++)
        is_same = row[i] == csv->row[i] || (isnan(row[i]) && isnan(csv->row[i]));
    free(row);
    return is_same;
}

static bool follow_to(TraceReader *reader, Sim *sim, const TracePlace *end, clock_t deadline)
{
    Error ignored;
    for (size_t count = 1; reader->place.line.offset < end->line.offset; count++) {
        const TraceItem item = trace_read(reader, &ignored);
        if (item == ITEM_FAILED || item == ITEM_END ||
            (count % CLOCK_CHECK_INTERVAL == 0 && clock() >= deadline))
            return false;
        if (item == ITEM_ANSWER && !give_answer(sim, reader, deadline))
            return false;
        if (item == ITEM_COMMAND && !(advance_before(sim, reader->place.time, deadline) &&
                                      reconstruct_command(reader, sim, &ignored)))
            return false;
    }
    return advance_before(sim, end->time, deadline) && gives_row(sim, &reader->csv);
}

Sim *takeover_exactly(TraceReader *reader, ModelCache *models, const TracePlace *start,
                      const TracePlace *end)
{
    const clock_t deadline = clock() + MAX_WAIT;
    Error ignored;
    Sim *sim = NULL;
    Sampler sampler;
    if (trace_seek(reader, start, &ignored) && trace_read(reader, &ignored) == ITEM_OPENING &&
        reconstruct_sim(reader, models, (SimOptions){0}, &sim, &sampler, &ignored) &&
        follow_to(reader, sim, end, deadline))
        return sim;
    sim_destroy(sim);
    return NULL;
}

Sim *takeover_from_row(const Setup *setup, const Controller *controller, const double *row,
                       Error *error)
{
    const Columns columns = columns_of(setup->model);
    Sim *sim = sim_create_at(setup, row[0], row + columns.state, column_value(row, columns.work),
                             NULL, error);
    Command command = {.kind = COMMAND_CONTROL, .controller = controller};
    if (sim && (!controller || sim_apply(sim, &command, error)))
        return sim;
    sim_destroy(sim);
    return NULL;
}
