/* Printing any table as clean CSV, which shows how it was read. */
#ifndef PENDULA_CLI_EXPORT_TABLE_H
#define PENDULA_CLI_EXPORT_TABLE_H

#include "cli/arguments.h"
#include "table/csv.h"

/* `csv` is a plain table that has just been opened. Nothing is printed unless all of it is sound.
 */
bool export_table(Csv *csv, const Arguments *arguments, Error *error);

#endif
