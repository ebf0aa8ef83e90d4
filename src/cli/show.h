/* The forms that `pendula show` prints besides plain text. */
#ifndef PENDULA_CLI_SHOW_H
#define PENDULA_CLI_SHOW_H

#include "base/text.h"
#include "sim/setup.h"

/* A whole document. */
bool show_latex(const Setup *setup, bool steps, Text *text, Error *error);

/* A C file with one function that gives the state's rates. */
bool show_c(const Setup *setup, Text *text, Error *error);

#endif
