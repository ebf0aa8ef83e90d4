/* A small CSV table or trace, read whole. It takes every form that table/csv.h does. */
#ifndef PENDULA_TABLE_DATASET_H
#define PENDULA_TABLE_DATASET_H

#include "base/arena.h"
#include "base/text.h"

typedef struct {
    Arena arena;
    const char *path; /* NULL in a zeroed Dataset, which stands for no table */
    const char **names, **labels;
    Text notes; /* see csv_add_notes */
    size_t column_count, row_count;
    double *values; /* row by row; NaN for an empty cell, and throughout a column of words */
} Dataset;

/* `path` may be "-". A table with no rows is refused. Free the dataset even if this fails. */
bool dataset_read(Dataset *dataset, const char *path, Error *error);
void dataset_free(Dataset *dataset);

/* The one column that answers to this name, as table/labels.h has it, or SIZE_MAX. */
size_t dataset_find(const Dataset *dataset, const char *name);

/* Copies a named column, which must be all numbers, to every `stride`th place of `into`. `kind`
 * says what the file should be, for the error. */
bool dataset_copy_column(const Dataset *dataset, const char *kind, const char *name, double *into,
                         size_t stride, Error *error);

#endif
