/* Which columns of a trace, or of any table, to chart. */
#ifndef PENDULA_TRACE_PLOT_COLUMNS_H
#define PENDULA_TRACE_PLOT_COLUMNS_H

#include "sim/table_view.h"

enum { PLOT_MAX_SERIES = 32 };

/* Stands for the row's number, against which a lone column is charted. */
#define PLOT_ROW_NUMBER SIZE_MAX

typedef struct {
    size_t index;
    bool is_wrapped;
} PlotColumn;

typedef struct {
    PlotColumn x, y[PLOT_MAX_SERIES];
    size_t count;
} PlotColumns;

/* With no `x`, or no `names`, it takes the usual ones, and tells `on_skip` why it passes over one.
 * The table stands on its first row. */
bool plot_columns_choose(PlotColumns *columns, const TableView *table, const char *x,
                         const char *const *names, size_t count, void (*on_skip)(const Error *why),
                         Error *error);
/* Marks the charted columns that a list with commas names. */
bool plot_columns_wrap(PlotColumns *columns, const TableView *table, const char *list,
                       Error *error);

#endif
