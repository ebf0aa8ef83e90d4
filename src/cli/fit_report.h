/* A fit's report, and the file that -o names. */
#ifndef PENDULA_CLI_FIT_REPORT_H
#define PENDULA_CLI_FIT_REPORT_H

#include "cli/arguments.h"
#include "fit/fit.h"

bool fit_report_write(const Fit *fit, const FitRequest *request, const Arguments *arguments,
                      Error *error);

#endif
