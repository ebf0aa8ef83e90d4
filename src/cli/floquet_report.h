/* pendula linearize --period: the Floquet multipliers of a periodic motion, and what they mean. */
#ifndef PENDULA_CLI_FLOQUET_REPORT_H
#define PENDULA_CLI_FLOQUET_REPORT_H

#include "cli/arguments.h"

extern const Option option_period;

bool floquet_report_run(const Arguments *arguments, Error *error);

#endif
