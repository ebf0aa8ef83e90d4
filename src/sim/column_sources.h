/* Where in a table each of a model's columns comes from: a formula, or the column of its name. */
#ifndef PENDULA_SIM_COLUMN_SOURCES_H
#define PENDULA_SIM_COLUMN_SOURCES_H

#include "sim/columns.h"
#include "sim/formula.h"

typedef struct {
    size_t column;   /* of the model */
    Formula formula; /* zeroed if the name matched */
    size_t cell;     /* otherwise the table's column */
    double factor;   /* from its unit to the model's */
} ColumnSource;

typedef struct {
    ColumnSource *sources; /* by rising column, so the first is the time */
    size_t count;
} ColumnSources;

/* Adds lines to `notes` on what was matched and left out. It fails unless there is a time and
 * something else. Free the sources even then. */
bool column_sources_match(ColumnSources *sources, const Model *model, const Csv *csv,
                          const char *const *formulas, size_t formula_count, Text *notes,
                          Error *error);
void column_sources_free(ColumnSources *sources);

/* The factor between units that differ before any slash, as deg/s and rad/s do; 0 if unknown. */
double unit_factor(const char *from, const char *to);

/* The value in the table's latest row, in the model's unit; NaN if it is empty. */
bool column_source_read(const ColumnSource *source, const Csv *csv, size_t row_number,
                        double *value, Error *error);

#endif
