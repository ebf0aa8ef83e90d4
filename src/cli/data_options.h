/* The options that name measured data, and say how to read it. */
#ifndef PENDULA_CLI_DATA_OPTIONS_H
#define PENDULA_CLI_DATA_OPTIONS_H

#include "cli/arguments.h"
#include "sim/measurements.h"
#include "sim/table_view.h"

extern const Option option_data, option_column, option_hold;

extern OptionList data_options; /* those three; --from and --time choose the part to use */

/* Reads the nth --data file, from 0, and prints its notes on standard error. Free the measurements
 * even if this fails. */
bool data_options_read(const Arguments *arguments, size_t n, const Model *model,
                       Measurements *measurements, Error *error);

/* For a subcommand that simulates with one file, or none: drives the set-up by it, and takes from
 * it the start values that are not set. `end` receives the time when the data end, and the rows
 * after
 * --time are kept; if it is NULL they are left out. Free the measurements even if this fails. */
bool data_options_drive(const Arguments *arguments, Setup *setup, Measurements *measurements,
                        double *end, Error *error);

/* The table with the columns that --column gives. Close the view even if this fails. */
bool data_options_view(const Arguments *arguments, const Csv *csv, TableView *view, Error *error);
/* Says what was doubtful in a table, or left out of it. */
void data_options_note_table(const Csv *csv);

#endif
