#include "control/gain.h"

#include <math.h>
#include <string.h>

/* Spreadsheets and pandas put names or numbers for the rows first. Names are let through only for
 * a single row, since they might give several rows another order than the one that is assumed. */
static bool starts_with_labels(const Dataset *rows)
{
    return isnan(rows->values[0]) ? rows->row_count == 1 : !*rows->names[0];
}

bool gain_read(Arena *arena, const Dataset *rows, const Description *description,
               const Choices *choices, Matrix *gain, Error *error)
{
    size_t size = description->variable_count;
    bool has_every_input = rows->row_count == description->input_count;
    if (!has_every_input && rows->row_count != choices->input_count)
        return error_set(error, ERROR_INPUT,
                         "%s needs a row for each input in use: %zu, not %zu; --inputs picks them",
                         rows->path, choices->input_count, rows->row_count);
    Matrix all = matrix_zero(arena, rows->row_count, size);
    *gain = matrix_zero(arena, choices->input_count, size);
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = 0; i < size; i++)
        if (!dataset_copy_column(rows, "gain for this model", description->variables[i].label.name,
                                 all.entries + i, size, error))
            return false;
    if (rows->column_count != size + starts_with_labels(rows))
        return error_set(error, ERROR_INPUT, "%s has %zu columns, but the state of %s has %zu",
                         rows->path, rows->column_count, description->source.name, size);
    for (size_t k = 0; k < gain->rows; k++)
        memcpy(&MATRIX_AT(*gain, k, 0),
               &MATRIX_AT(all, has_every_input ? choices->inputs[k] : k, 0), size * sizeof(double));
    return true;
}
