#include "table/dataset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "table/csv.h"
#include "table/labels.h"

enum { MAX_VALUES = 1 << 24 };

/* A column may hold numbers or words, and is refused once it has shown both. */
typedef struct {
    bool has_numbers, has_words;
} ColumnContent;

static bool check_row(const Csv *csv, ColumnContent *contents, Error *error)
{
    for (size_t i = 0; i < csv->column_count; i++) {
        const bool is_words = !csv_check_cell(csv, i, error);
        contents[i].has_words |= is_words;
        contents[i].has_numbers |= !isnan(csv->row[i]);
        if (contents[i].has_words && contents[i].has_numbers)
            return is_words ? false
                            : lines_refuse(&csv->lines, error,
                                           "column %s has a number here, but words above",
                                           csv->names[i]);
    }
    return true;
}

static bool add_row(Dataset *dataset, size_t *capacity, const Csv *csv, Error *error)
{
    const size_t used = dataset->row_count * dataset->column_count;
    if (used > MAX_VALUES)
        return lines_refuse(&csv->lines, error, "the table has more than %d numbers", MAX_VALUES);
    double *values =
        array_reserve(dataset->values, capacity, used + dataset->column_count, sizeof *values);
    if (!values)
        return error_no_memory(error);
    dataset->values = values;
    memcpy(values + used, csv->row, dataset->column_count * sizeof *values);
    dataset->row_count++;
    return true;
}

static bool read_rows(Dataset *dataset, Csv *csv, Error *error)
{
    const size_t count = dataset->column_count = csv->column_count;
    ColumnContent *contents = ARENA_NEW(&dataset->arena, ColumnContent, count);
    dataset->names = ARENA_NEW(&dataset->arena, const char *, count);
    dataset->labels = ARENA_NEW(&dataset->arena, const char *, count);
    for (size_t i = 0; !dataset->arena.failed && i < count; i++) {
        dataset->names[i] = arena_copy_string(&dataset->arena, csv->names[i]);
        dataset->labels[i] = arena_copy_string(&dataset->arena, csv->labels[i]);
    }
    if (dataset->arena.failed)
        return error_no_memory(error);

    size_t capacity = 0;
    for (CsvItem item; (item = csv_read_row(csv, error)) != CSV_END;)
        if (item == CSV_FAILED || !check_row(csv, contents, error) ||
            !add_row(dataset, &capacity, csv, error))
            return false;
    if (csv->was_cut)
        return lines_refuse(&csv->lines, error, "the file ends early, in the middle of this line");
    return dataset->row_count > 0 ||
           error_set(error, ERROR_INPUT, "%s has no rows of numbers", csv_name(csv));
}

bool dataset_read(Dataset *dataset, const char *path, Error *error)
{
    *dataset = (Dataset){0};
    dataset->path = arena_copy_string(&dataset->arena, path);
    Csv csv;
    const bool succeeded = csv_open(&csv, path, error) && read_rows(dataset, &csv, error);
    csv_add_notes(&csv, &dataset->notes);
    csv_close(&csv);
    return succeeded;
}

void dataset_free(Dataset *dataset)
{
    arena_free(&dataset->arena);
    free(dataset->values);
    text_free(&dataset->notes);
    *dataset = (Dataset){0};
}

/* A caller may have respelt the names, so they are asked too. */
static size_t look_up(const Dataset *dataset, const char *name, size_t *column)
{
    const size_t ties = labels_look_up(dataset->names, dataset->column_count, name, column);
    return ties > 0 ? ties : labels_look_up(dataset->labels, dataset->column_count, name, column);
}

size_t dataset_find(const Dataset *dataset, const char *name)
{
    size_t column = 0;
    return look_up(dataset, name, &column) == 1 ? column : SIZE_MAX;
}

bool dataset_copy_column(const Dataset *dataset, const char *kind, const char *name, double *into,
                         size_t stride, Error *error)
{
    size_t column = 0;
    const size_t ties = look_up(dataset, name, &column);
    if (ties > 1)
        return error_set(error, ERROR_INPUT, "%s has %zu columns named '%s'", dataset->path, ties,
                         name);
    if (ties == 0)
        return error_set(error, ERROR_INPUT, "%s is no %s: it has no column '%s' in its header",
                         dataset->path, kind, name);
    for (size_t row = 0; row < dataset->row_count; row++) {
        into[row * stride] = dataset->values[row * dataset->column_count + column];
        if (isnan(into[row * stride]))
            return error_set(error, ERROR_INPUT, "%s has no number for %s in row %zu",
                             dataset->path, name, row + 1);
    }
    return true;
}
