#include "cli/plot_columns.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/list.h"
#include "lang/description.h"
#include "table/labels.h"
#include "trace/format.h"

enum { MAX_DEFAULT_SERIES = 8 };

/* x' is x_dot, and a-b a difference, unless a column has that very name. */
static bool find_column(TableView *table, const char *typed, size_t *column, Error *error)
{
    const PlainName plain = description_plain_name(typed, strlen(typed));
    const char *const spellings[] = {typed, plain.text};
    for (size_t i = 0; i < 2; i++)
        if (labels_look_up(table->labels, table->labelled_count, spellings[i], column) > 0)
            return labels_find(csv_name(table->csv), table->labels, table->labelled_count,
                               spellings[i], column, error);
    return table_view_add_expression(table, typed, column, error);
}

static bool has_column(const TableView *table, const char *name, size_t *column)
{
    return labels_look_up(table->labels, table->labelled_count, name, column) == 1;
}

size_t plot_columns_time(const TableView *table)
{
    size_t column;
    return has_column(table, "t", &column) || has_column(table, "time", &column) ? column
                                                                                 : PLOT_NO_COLUMN;
}

/* Time, if it starts at 0, or else the first column: a sweep's t is a result. */
static size_t default_x(const TableView *table, size_t by)
{
    size_t column = plot_columns_time(table), named = 0;
    if (column != PLOT_NO_COLUMN &&
        (table->row[column] == 0 || table_view_is_derived(table, column)) &&
        table->labelled_count > 1)
        return column;
    for (size_t i = table->labelled_count; i-- > 0;) {
        if (*table->names[i] && i != by) {
            column = i;
            named++;
        }
    }
    return named > 1 ? column : PLOT_ROW_NUMBER;
}

static bool reads(const TableView *table, PlotColumn charted, size_t column)
{
    return charted.index == column || (charted.index != PLOT_ROW_NUMBER &&
                                       formula_uses(&table->formulas[charted.index], column));
}

bool plot_columns_read(const PlotColumns *columns, const TableView *table, size_t column)
{
    for (size_t i = 0; i < columns->count; i++)
        if (reads(table, columns->y[i], column))
            return true;
    return reads(table, columns->x, column);
}

static size_t velocity_of(const TableView *table, size_t column)
{
    const size_t length = strlen(table->names[column]);
    for (size_t i = 0; i < table->column_count; i++)
        if (!strncmp(table->names[i], table->names[column], length) &&
            !strcasecmp(table->names[i] + length, "_dot"))
            return i;
    return PLOT_NO_COLUMN;
}

static bool is_candidate(const PlotColumns *columns, const TableView *table, size_t column)
{
    /* A formula for x has taken over the columns that it uses. */
    return !reads(table, columns->x, column) && column != columns->by && *table->names[column] &&
           strcmp(table->names[column], TRACE_SEGMENT_COLUMN) != 0;
}

static bool has_coordinates(const PlotColumns *columns, const TableView *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (is_candidate(columns, table, i) && velocity_of(table, i) != PLOT_NO_COLUMN)
            return true;
    return false;
}

/* The first row decides, where the fault may be one mistyped number, so a refusal is told. */
static void add_every_column(PlotColumns *columns, const TableView *table,
                             void (*on_skip)(const Error *))
{
    const bool coordinates_only = has_coordinates(columns, table);
    for (size_t i = 0; i < table->column_count && columns->count < MAX_DEFAULT_SERIES; i++) {
        if (!is_candidate(columns, table, i) ||
            (coordinates_only && velocity_of(table, i) == PLOT_NO_COLUMN))
            continue;
        Error why;
        if (table_view_check_cell(table, i, &why))
            columns->y[columns->count++].index = i;
        else
            on_skip(&why);
    }
}

static void add_derived_columns(PlotColumns *columns, const TableView *table)
{
    for (size_t i = 0; i < table->labelled_count && columns->count < PLOT_MAX_SERIES; i++)
        if (i != columns->x.index && i != columns->by && table_view_is_derived(table, i))
            columns->y[columns->count++].index = i;
}

/* What formulas give; or against a coordinate its velocity; otherwise the coordinates, or failing
 * those all. */
static bool choose_default_series(PlotColumns *columns, const TableView *table,
                                  void (*on_skip)(const Error *), Error *error)
{
    const size_t x = columns->x.index;
    add_derived_columns(columns, table);
    if (columns->count > 0)
        return true;
    if (x != PLOT_ROW_NUMBER && velocity_of(table, x) != PLOT_NO_COLUMN)
        columns->y[columns->count++].index = velocity_of(table, x);
    else
        add_every_column(columns, table, on_skip);
    return columns->count > 0 ||
           error_set(error, ERROR_INPUT, "%s has no other column to chart", csv_name(table->csv));
}

static bool wrap_column(PlotColumns *columns, TableView *table, const char *name, Error *error)
{
    size_t index = 0;
    if (!find_column(table, name, &index, error))
        return false;
    bool is_charted = false;
    for (size_t i = 0; i <= columns->count; i++) {
        PlotColumn *column = i < columns->count ? &columns->y[i] : &columns->x;
        column->is_wrapped |= column->index == index;
        is_charted |= column->index == index;
    }
    return is_charted ||
           error_set(error, ERROR_INPUT, "--wrap names %s, which is not charted", name);
}

bool plot_columns_wrap(PlotColumns *columns, TableView *table, const char *list, Error *error)
{
    Arena arena = {0};
    List names;
    bool wrapped = list_split(&arena, list, &names, error);
    for (size_t i = 0; wrapped && i < names.count; i++)
        wrapped = !*names.items[i] || wrap_column(columns, table, names.items[i], error);
    arena_free(&arena);
    return wrapped;
}

static bool choose_x(PlotColumns *columns, TableView *table, const PlotRequest *request,
                     Error *error)
{
    if (request->x)
        return find_column(table, request->x, &columns->x.index, error);
    columns->x.index =
        request->needs_time ? plot_columns_time(table) : default_x(table, columns->by);
    if (columns->x.index == PLOT_NO_COLUMN)
        return error_set(error, ERROR_INPUT,
                         "%s has no column t or time; give the seconds, as in --x '$1', or "
                         "--x '$0/30' for 30 rows a second",
                         csv_name(table->csv));
    return columns->x.index == PLOT_ROW_NUMBER ||
           table_view_check_cell(table, columns->x.index, error) ||
           error_set(error, ERROR_INPUT, "%s; --x takes another column for the x axis",
                     error->message);
}

bool plot_columns_choose(PlotColumns *columns, TableView *table, const PlotRequest *request,
                         Error *error)
{
    *columns = (PlotColumns){.count = request->count, .by = PLOT_NO_COLUMN};
    if (columns->count > PLOT_MAX_SERIES)
        return error_set(error, ERROR_INPUT, "a chart takes at most %d columns", PLOT_MAX_SERIES);
    if ((request->by && !find_column(table, request->by, &columns->by, error)) ||
        !choose_x(columns, table, request, error))
        return false;
    for (size_t i = 0; i < columns->count; i++)
        if (!find_column(table, request->names[i], &columns->y[i].index, error))
            return false;
    if (!request->x && !request->needs_time && columns->count == 1 &&
        columns->y[0].index == columns->x.index)
        columns->x.index = PLOT_ROW_NUMBER;
    if (columns->count == 0 && !choose_default_series(columns, table, request->on_skip, error))
        return false;
    for (size_t i = 0; i <= columns->count; i++) {
        PlotColumn *column = i < columns->count ? &columns->y[i] : &columns->x;
        column->is_wrapped =
            column->index != PLOT_ROW_NUMBER && table->formulas[column->index].is_wrapped;
    }
    return true;
}
