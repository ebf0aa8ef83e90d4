#include "cli/run_summary.h"

#include "cli/options.h"
#include "cli/stat_option.h"

bool run_summary_read(RunSummary *run, const Arguments *arguments, const Setup *setup,
                      const Schedule *rows, Error *error)
{
    if (!stat_option_read(arguments, setup->model, run->statistics, &run->count, error) ||
        !stat_option_check(arguments, run->statistics, run->count, error))
        return false;
    run->spec = (SummarySpec){.statistics = run->statistics,
                              .count = run->count,
                              .from = fmax(rows->from, setup_start_time(setup)),
                              .end = rows->end,
                              .spacing = rows->every};
    return options_read_engine(arguments, &run->spec.compiler, error);
}

bool run_summary_put_names(const RunSummary *run, const Model *model, Text *out, Error *error)
{
    Arena arena = {0};
    for (size_t i = 0; i < run->count; i++) {
        const char *name = statistic_label(model, &run->statistics[i], &arena).name;
        if (name)
            csv_put_text(out, name);
    }
    const bool is_whole = !arena.failed;
    arena_free(&arena);
    return is_whole || error_no_memory(error);
}

SimStatus run_summary_advance(RunSummary *run, Session *session, Error *error)
{
    if (!run->summary && !(run->summary = summary_create(&run->spec, session_sim(session), error)))
        return SIM_FAILED;
    const Leg leg = summary_next_leg(run->summary, HEADLESS_STEP_BUDGET);
    const SimStatus status = session_advance(session, leg.time, leg.step_budget, error);
    if (status == SIM_FAILED || !summary_follow(run->summary, error))
        return SIM_FAILED;
    return status == SIM_REACHED && leg.time < run->spec.end ? SIM_BUSY : status;
}

bool run_summary_finish(RunSummary *run, const double *last_row, Text *notes, Error *error)
{
    if (last_row[0] < run->spec.from)
        text_append(notes, "the statistics are empty: the run ended before --from\n");
    return summary_finish(run->summary, last_row, run->values, notes, error);
}

void run_summary_free(RunSummary *run)
{
    summary_destroy(run->summary);
}
