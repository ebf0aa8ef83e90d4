/* A small table, printed in aligned columns for people or as CSV. A zeroed Table is ready. */
#ifndef PENDULA_TABLE_TABLE_H
#define PENDULA_TABLE_TABLE_H

#include <stdio.h>

#include "base/text.h"

typedef struct {
    bool csv;      /* set it before adding cells */
    size_t indent; /* of each aligned row */
    Text cells;
} Table;

void table_text(Table *table, const char *format, ...) PRINTF_LIKE(2);
/* Rounded for people, exact in CSV. A NaN is an empty cell. */
void table_number(Table *table, double value, int significant_digits);
void table_end_row(Table *table);
/* Adds these strings as cells, and ends the row. */
#define table_row(table, ...) table_add_row(table, (const char *const[]){__VA_ARGS__, NULL})
void table_add_row(Table *table, const char *const *cells);
/* Prints the table and empties it. */
bool table_print(Table *table, FILE *file, Error *error);

#endif
