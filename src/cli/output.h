/* Where a subcommand's data goes: standard output, or the file that -o names. */
#ifndef PENDULA_CLI_OUTPUT_H
#define PENDULA_CLI_OUTPUT_H

#include <stdio.h>

#include "cli/arguments.h"
#include "table/csv_write.h"

extern const Option option_record, option_file, option_force;
extern OptionList file_options; /* -o --force */

typedef struct {
    FILE *file;
    const char *name;
    Text row; /* the cells of CSV put so far */
} OutputFile;

/* Refuses a file option that cannot be created, that names the command's own input or, without
 * --force, any existing file. A long job calls it first. */
bool output_check(const Arguments *arguments, const Option *option, Error *error);

/* Open it only once the input is known to be good. It replaces no file without --force. */
bool output_open(OutputFile *output, const Arguments *arguments, Error *error);

/* Ends the row, writes it and empties it. */
bool output_end_row(OutputFile *output, Error *error);

/* Reports any failed write. `succeeded` is the job's result so far, and an earlier error stays. */
bool output_close(OutputFile *output, bool succeeded, Error *error);

/* A line for people, on standard error. */
void output_message(const char *format, ...) PRINTF_LIKE(1);

#endif
