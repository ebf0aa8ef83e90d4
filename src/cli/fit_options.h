/* The option that names the parameters to estimate. */
#ifndef PENDULA_CLI_FIT_OPTIONS_H
#define PENDULA_CLI_FIT_OPTIONS_H

#include "cli/arguments.h"

extern const Option option_fit;

/* `parameters` has room for all of the model's, and gets each that is named once. There may be
 * none. */
bool fit_options_read(const Arguments *arguments, const Setup *setup, size_t *parameters,
                      size_t *count, Error *error);

#endif
