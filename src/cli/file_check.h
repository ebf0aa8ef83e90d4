/* Keeps a command from spoiling a file. It knows a command's files by OPTION_READS and
 * OPTION_WRITES, besides the first operand and the standard streams. */
#ifndef PENDULA_CLI_FILE_CHECK_H
#define PENDULA_CLI_FILE_CHECK_H

#include "cli/subcommand.h"

/* Call it before anything is opened, or a file could take the place of a closed standard stream.
 * Using such a stream still fails. */
void file_check_reserve_streams(void);

/* Refuses an output that is an input or another output, by whatever link or spelling, and one that
 * output_check refuses. */
bool file_check(const Subcommand *subcommand, const Arguments *arguments, Error *error);

/* Whether an input is to be typed at the terminal. */
bool file_check_reads_keyboard(const Arguments *arguments);

#endif
