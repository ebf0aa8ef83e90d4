/* Set-ups for tests that call the library's modules directly. */
#ifndef PENDULA_TESTS_SETUPS_H
#define PENDULA_TESTS_SETUPS_H

#include "sim/setup.h"
#include "support/test.h"

/* `model` is a name from the catalogue, or a model's text if it has a newline. `settings` are
 * NAME=EXPR, parted by spaces. The caller destroys it. */
Setup *test_setup(const char *model, const char *settings);

/* The columns at t = 0, which last until the test ends. */
double *test_start_row(const Setup *setup);

#endif
