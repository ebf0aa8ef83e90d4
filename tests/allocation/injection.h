/* Makes the product's allocations fail, one at a time. The linker sends them here: see
 * Makefile.am. */
#ifndef PENDULA_TESTS_INJECTION_H
#define PENDULA_TESTS_INJECTION_H

#include "support/test.h"

/* Prints its results, and frees all that it allocates. */
typedef bool Scenario(char *const *words, Error *error);

/* Runs the scenario once for each new chain of calls that allocates, with that allocation failing.
 * Each run must leak nothing, and either blame memory or print what an undisturbed run prints.
 * Any other run is counted, and shown with its chain, which `addr2line -f` turns into names. */
size_t count_mishandled_failures(Scenario *scenario, char *const *words);

#endif
