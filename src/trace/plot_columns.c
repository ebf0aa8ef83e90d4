#include "trace/plot_columns.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/suggest.h"
#include "lang/description.h"
#include "trace/format.h"

enum { MAX_DEFAULT_SERIES = 8, MAX_LISTING_BYTES = 400 };

#define NO_COLUMN SIZE_MAX

/* "Theta (rad)" and "theta [rad]" are both theta. */
static bool matches_loosely(const char *name, const char *typed)
{
    const size_t length = strlen(typed);
    if (strncasecmp(name, typed, length) != 0)
        return false;
    const char next = name[length + strspn(name + length, " ")];
    return next == '\0' || next == '(' || next == '[';
}

static bool matches_exactly(const char *name, const char *typed)
{
    return !strcmp(name, typed) || !strcmp(name, description_plain_name(typed, strlen(typed)).text);
}

/* Returns how many columns answer to the name equally well. */
static size_t look_up(const Csv *csv, const char *typed, size_t *column)
{
    size_t count = 0;
    for (int is_loose = 0; is_loose <= 1 && count == 0; is_loose++)
        for (size_t i = 0; i < csv->column_count; i++)
            if ((is_loose ? matches_loosely : matches_exactly)(csv->names[i], typed) && !count++)
                *column = i;
    return count;
}

static bool find_column(const Csv *csv, const char *typed, size_t *column, Error *error)
{
    const size_t count = look_up(csv, typed, column);
    if (count > 1)
        return error_set(error, ERROR_INPUT, "%s has %zu columns named '%s'", csv_name(csv), count,
                         typed);
    if (count == 1)
        return true;
    Suggestion suggestion = {.typed = typed};
    Text listing = {0};
    for (size_t i = 0; i < csv->column_count; i++) {
        suggestion_consider(&suggestion, csv->names[i]);
        if (listing.length < MAX_LISTING_BYTES)
            text_format(&listing, "%s%.40s", i ? ", " : "; it has ", csv->names[i]);
    }
    error_format(error, ERROR_INPUT, "%s has no column '%s'%s", csv_name(csv), typed,
                 suggestion.best ? suggestion_hint(&suggestion).text : text_string(&listing));
    text_free(&listing);
    return false;
}

/* Time, if it starts at 0, or else the first column: a sweep's t is a result. */
static size_t default_x(const Csv *csv)
{
    size_t column = 0, named = 0;
    if ((look_up(csv, "t", &column) == 1 || look_up(csv, "time", &column) == 1) &&
        csv->row[column] == 0 && csv->column_count > 1)
        return column;
    for (size_t i = csv->column_count; i-- > 0;) {
        if (*csv->names[i]) {
            column = i;
            named++;
        }
    }
    return named > 1 ? column : PLOT_ROW_NUMBER;
}

static size_t velocity_of(const Csv *csv, size_t column)
{
    const size_t length = strlen(csv->names[column]);
    for (size_t i = 0; i < csv->column_count; i++)
        if (!strncmp(csv->names[i], csv->names[column], length) &&
            !strcasecmp(csv->names[i] + length, "_dot"))
            return i;
    return NO_COLUMN;
}

static bool is_candidate(const PlotColumns *columns, const Csv *csv, size_t column)
{
    return column != columns->x.index && *csv->names[column] &&
           strcmp(csv->names[column], TRACE_SEGMENT_COLUMN) != 0;
}

static bool has_coordinates(const PlotColumns *columns, const Csv *csv)
{
    for (size_t i = 0; i < csv->column_count; i++)
        if (is_candidate(columns, csv, i) && velocity_of(csv, i) != NO_COLUMN)
            return true;
    return false;
}

/* The first row decides, where the fault may be one mistyped number, so a refusal is told. */
static void add_every_column(PlotColumns *columns, const Csv *csv, void (*on_skip)(const Error *))
{
    const bool coordinates_only = has_coordinates(columns, csv);
    for (size_t i = 0; i < csv->column_count && columns->count < MAX_DEFAULT_SERIES; i++) {
        if (!is_candidate(columns, csv, i) ||
            (coordinates_only && velocity_of(csv, i) == NO_COLUMN))
            continue;
        Error why;
        if (csv_check_cell(csv, i, &why))
            columns->y[columns->count++].index = i;
        else
            on_skip(&why);
    }
}

/* Against a coordinate its velocity; otherwise the coordinates, or failing those all. */
static bool choose_default_series(PlotColumns *columns, const Csv *csv,
                                  void (*on_skip)(const Error *), Error *error)
{
    const size_t x = columns->x.index;
    if (x != PLOT_ROW_NUMBER && velocity_of(csv, x) != NO_COLUMN)
        columns->y[columns->count++].index = velocity_of(csv, x);
    else
        add_every_column(columns, csv, on_skip);
    return columns->count > 0 ||
           error_set(error, ERROR_INPUT, "%s has no other column to chart", csv_name(csv));
}

static bool wrap_column(PlotColumns *columns, const Csv *csv, const char *name, Error *error)
{
    size_t index = 0;
    if (!find_column(csv, name, &index, error))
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

bool plot_columns_wrap(PlotColumns *columns, const Csv *csv, const char *list, Error *error)
{
    char *names = strdup(list), *rest = NULL;
    bool wrapped = names || error_no_memory(error);
    for (char *name = names ? strtok_r(names, ",", &rest) : NULL; name && wrapped;
         name = strtok_r(NULL, ",", &rest))
        wrapped = wrap_column(columns, csv, name, error);
    free(names);
    return wrapped;
}

bool plot_columns_choose(PlotColumns *columns, const Csv *csv, const char *x,
                         const char *const *names, size_t count, void (*on_skip)(const Error *why),
                         Error *error)
{
    *columns = (PlotColumns){.x.index = default_x(csv), .count = count};
    if (columns->count > PLOT_MAX_SERIES)
        return error_set(error, ERROR_INPUT, "a chart takes at most %d columns", PLOT_MAX_SERIES);
    if (x && !find_column(csv, x, &columns->x.index, error))
        return false;
    if (!x && columns->x.index != PLOT_ROW_NUMBER && !csv_check_cell(csv, columns->x.index, error))
        return error_set(error, ERROR_INPUT, "%s; --x takes another column for the x axis",
                         error->message);
    for (size_t i = 0; i < columns->count; i++)
        if (!find_column(csv, names[i], &columns->y[i].index, error))
            return false;
    if (!x && columns->count == 1 && columns->y[0].index == columns->x.index)
        columns->x.index = PLOT_ROW_NUMBER;
    return columns->count > 0 || choose_default_series(columns, csv, on_skip, error);
}
