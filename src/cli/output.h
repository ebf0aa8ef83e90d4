/* Where a subcommand's data goes: standard output, or the file that -o names. */
#ifndef PENDULA_CLI_OUTPUT_H
#define PENDULA_CLI_OUTPUT_H

#include <stdio.h>

#include "cli/arguments.h"
#include "cli/staged_file.h"
#include "table/csv_write.h"
#include "term/ending.h"

extern const Option option_record, option_file, option_force;
extern OptionList file_options; /* -o --force */

typedef struct {
    FILE *file;
    const char *name;
    Text row; /* the cells of CSV put so far */
    bool is_terminal;
    StagedFile *staged; /* NULL if it is written in place */
    Cleanup cleanup;
} OutputFile;

/* Refuses a file option that cannot be created, that is being written or, without --force, that
 * exists. `main` has done so for each before the subcommand runs. */
bool output_check(const Arguments *arguments, const Option *option, Error *error);

/* The file appears under its name only when output_close is told that the job has succeeded. Until
 * then `output` must stay in place. */
bool output_open(OutputFile *output, const Arguments *arguments, Error *error);
/* The file appears at once, and keeps its rows whatever becomes of the job. Open it only once the
 * input is known to be good. */
bool output_open_stream(OutputFile *output, const Arguments *arguments, Error *error);

/* Ends the row, writes it and empties it. */
bool output_end_row(OutputFile *output, Error *error);

/* Reports any failed write. `succeeded` is the job's result so far, and an earlier error stays. */
bool output_close(OutputFile *output, bool succeeded, Error *error);

/* For a file that gets CSV. */
void output_warn_if_picture(const char *path);

/* A line for people, on standard error. */
void output_message(const char *format, ...) PRINTF_LIKE(1);
/* Each line as such a message. */
void output_notes(const Text *notes);

#endif
