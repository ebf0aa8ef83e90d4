/* A small table, printed in aligned columns for people or as CSV. A zeroed Table is ready. */
#ifndef PENDULA_CLI_TABLE_H
#define PENDULA_CLI_TABLE_H

#include <stdio.h>

#include "base/text.h"

typedef struct {
    bool csv; /* set it before adding cells */
    Text cells;
} Table;

void table_text(Table *table, const char *format, ...) PRINTF_LIKE(2);
/* Rounded for people, exact in CSV. A NaN is an empty cell. */
void table_number(Table *table, double value, int significant_digits);
void table_end_row(Table *table);
/* Prints the table and empties it. */
bool table_print(Table *table, FILE *file, Error *error);

#endif
