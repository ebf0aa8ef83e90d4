/* Where one run ends and the next begins, in a table of many, such as a sweep's. A sweep's values
 * stand to the left of the time and of all that is charted, and hold still while a run lasts. */
#ifndef PENDULA_CLI_PLOT_RUNS_H
#define PENDULA_CLI_PLOT_RUNS_H

#include "cli/plot_columns.h"

enum { PLOT_MAX_KEYS = 16 };

typedef struct {
    double last, before;
} RecentCells;

typedef struct {
    size_t key_count, by, time;
    size_t rows;
    RecentCells keys[PLOT_MAX_KEYS];
    RecentCells charted[1 + PLOT_MAX_SERIES];
} PlotRuns;

void plot_runs_start(PlotRuns *runs, const PlotColumns *columns, const TableView *table);

/* Takes each row of the table in turn, with its charted values, x first. True if it opens a new
 * run. */
bool plot_runs_take(PlotRuns *runs, const double *row, const double *values, size_t count);

#endif
