/* The numbers of a gain's or a plan's CSV file, by the names in its header. */
#ifndef PENDULA_CONTROL_NAMED_ROWS_H
#define PENDULA_CONTROL_NAMED_ROWS_H

#include "base/error.h"
#include "control/matrix.h"

/* It is absent while `path` is NULL. */
typedef struct {
    const char *path;
    const char *const *names;
    const double *values; /* row by row */
    size_t row_count, column_count;
} NamedRows;

/* The index of the column with that name, or the count of columns if there is none. */
size_t named_rows_find(const NamedRows *rows, const char *name);

/* Copies a named column, which must be all numbers, into a column of a matrix with as many rows.
 * `kind` says what the file should be, for the error. */
bool named_rows_read(const NamedRows *rows, const char *kind, const char *name, Matrix into,
                     size_t column, Error *error);

#endif
