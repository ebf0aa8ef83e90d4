/* Which columns of a table `plot` charts. */
#ifndef PENDULA_CLI_PLOT_COLUMNS_H
#define PENDULA_CLI_PLOT_COLUMNS_H

#include "cli/arguments.h"
#include "table/csv.h"

extern const Option option_x, option_wrap;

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

/* From the words after the file, --x and --wrap. The table stands on its first row. */
bool plot_columns_choose(PlotColumns *columns, const Arguments *arguments, const Csv *csv,
                         Error *error);

#endif
