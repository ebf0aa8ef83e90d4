#include "control/named_rows.h"

#include <math.h>
#include <string.h>

#include "lang/description.h"

size_t named_rows_find(const NamedRows *rows, const char *name)
{
    for (size_t column = 0; column < rows->column_count; column++) {
        const char *header = rows->names[column];
        if (strcmp(description_plain_name(header, strlen(header)).text, name) == 0)
            return column;
    }
    return rows->column_count;
}

bool named_rows_read(const NamedRows *rows, const char *kind, const char *name, Matrix into,
                     size_t column, Error *error)
{
    size_t source = named_rows_find(rows, name);
    if (source == rows->column_count)
        return error_set(error, ERROR_INPUT,
                         "%s is no %s for this model: it has no column '%s' in its header",
                         rows->path, kind, name);
    for (size_t row = 0; row < rows->row_count; row++) {
        MATRIX_AT(into, row, column) = rows->values[row * rows->column_count + source];
        if (!isfinite(MATRIX_AT(into, row, column)))
            return error_set(error, ERROR_INPUT, "%s has no number for %s in row %zu", rows->path,
                             name, row + 1);
    }
    return true;
}
