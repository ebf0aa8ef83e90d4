/* --help, made from the tables of subcommands, options and methods. */
#ifndef PENDULA_CLI_HELP_H
#define PENDULA_CLI_HELP_H

#include "cli/subcommand.h"

void help_print(const Subcommand *subcommand);

/* Reports a wrong number of operands, with the usage line. */
bool help_check_operands(const Subcommand *subcommand, const Arguments *arguments, Error *error);

#endif
