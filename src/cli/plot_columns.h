/* Which columns of a trace, or of any table, to chart. */
#ifndef PENDULA_CLI_PLOT_COLUMNS_H
#define PENDULA_CLI_PLOT_COLUMNS_H

#include "sim/table_view.h"

enum { PLOT_MAX_SERIES = 32 };

/* Stands for the row's number, against which a lone column is charted. */
#define PLOT_ROW_NUMBER SIZE_MAX
#define PLOT_NO_COLUMN (SIZE_MAX - 1)

typedef struct {
    size_t index;
    bool is_wrapped;
} PlotColumn;

typedef struct {
    PlotColumn x, y[PLOT_MAX_SERIES];
    size_t count;
    size_t by; /* whose values each have their own curves, or PLOT_NO_COLUMN */
} PlotColumns;

/* Each text is a column's label, or else an expression of the columns. */
typedef struct {
    const char *x, *by; /* may be NULL */
    const char *const *names;
    size_t count;
    bool needs_time; /* no other column will do for want of `x` */
    void (*on_skip)(const Error *why);
} PlotRequest;

/* With no `x`, or no `names`, it takes the usual ones, and tells `on_skip` why it passes over one.
 * The table stands on its first row. */
bool plot_columns_choose(PlotColumns *columns, TableView *table, const PlotRequest *request,
                         Error *error);
/* Marks the charted columns that a list with commas names. */
bool plot_columns_wrap(PlotColumns *columns, TableView *table, const char *list, Error *error);

/* The column t or time, or PLOT_NO_COLUMN. */
size_t plot_columns_time(const TableView *table);
/* Whether a column is charted, itself or through a formula. */
bool plot_columns_read(const PlotColumns *columns, const TableView *table, size_t column);

#endif
