#include "cli/plot_runs.h"

#include <math.h>

void plot_runs_start(PlotRuns *runs, const PlotColumns *columns, const TableView *table)
{
    *runs = (PlotRuns){.by = columns->by, .time = plot_columns_time(table)};
    while (runs->key_count < PLOT_MAX_KEYS && runs->key_count < table->column_count &&
           runs->key_count != runs->time && !plot_columns_read(columns, table, runs->key_count))
        runs->key_count++;
    /* A time that is charted upwards is a result, and no clock. */
    for (size_t i = 0; i < columns->count; i++)
        if (columns->y[i].index == runs->time)
            runs->time = PLOT_NO_COLUMN;
}

static void remember(RecentCells *cells, double value)
{
    *cells = (RecentCells){value, cells->last};
}

/* With no clock to go by, the line must also turn back or take a longer stride. */
static bool leaps(const PlotRuns *runs, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const RecentCells cells = runs->charted[i];
        const double step = values[i] - cells.last, earlier = cells.last - cells.before;
        if (fabs(step) > 2 * fabs(earlier) || (i == 0 && step * earlier < 0))
            return true;
    }
    return false;
}

bool plot_runs_take(PlotRuns *runs, const double *row, const double *values, size_t count)
{
    if (runs->key_count == 0)
        return false;
    const bool has_clock = runs->time != PLOT_NO_COLUMN;
    bool opens = has_clock && row[runs->time] == 0;
    for (size_t i = 0; i < runs->key_count; i++) {
        const RecentCells key = runs->keys[i];
        if (runs->rows >= 2 && i != runs->by && key.last == key.before && row[i] != key.last)
            opens |= has_clock || leaps(runs, values, count);
        remember(&runs->keys[i], row[i]);
    }
    for (size_t i = 0; i < count; i++)
        remember(&runs->charted[i], values[i]);
    runs->rows++;
    return opens;
}
