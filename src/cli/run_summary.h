/* The statistics that `pendula run --stat` prints in place of rows. */
#ifndef PENDULA_CLI_RUN_SUMMARY_H
#define PENDULA_CLI_RUN_SUMMARY_H

#include "cli/headless.h"
#include "sweep/summary.h"

/* A zeroed RunSummary has none. */
typedef struct {
    Statistic statistics[MAX_STATISTICS];
    size_t count;
    SummarySpec spec;
    Summary *summary;
    double values[MAX_STATISTICS];
} RunSummary;

bool run_summary_read(RunSummary *run, const Arguments *arguments, const Setup *setup,
                      const Schedule *rows, Error *error);
bool run_summary_put_names(const RunSummary *run, const Model *model, Text *out, Error *error);

/* As session_advance. It is busy until the run ends. */
SimStatus run_summary_advance(RunSummary *run, Session *session, Error *error);
/* Finds the values, and adds a line to `notes` for any that is empty or in doubt. */
bool run_summary_finish(RunSummary *run, const double *last_row, Text *notes, Error *error);
void run_summary_free(RunSummary *run);

#endif
