/* The data, the fit and the residual of each measured column, over time. */
#ifndef PENDULA_CLI_FIT_CURVES_H
#define PENDULA_CLI_FIT_CURVES_H

#include "cli/output.h"
#include "draw/sheet.h"
#include "fit/fit.h"

/* Charts for a terminal, of the first few columns. */
bool fit_curves_print(const Fit *fit, const FitRequest *request, FILE *file, Error *error);
bool fit_curves_write_picture(const Fit *fit, const FitRequest *request, SheetFormat format,
                              FILE *file, Error *error);
bool fit_curves_write_csv(const Fit *fit, const FitRequest *request, OutputFile *output,
                          Error *error);

#endif
