/* Running `linearize` and `lqr`, and reading the CSV of the first. */
#ifndef PENDULA_TESTS_LINEAR_H
#define PENDULA_TESTS_LINEAR_H

#include "support/shell.h"

/* The output of pendula with these arguments. The test is skipped in a build without LAPACKE. */
const char *analyse(const char *arguments);
/* The value after a row's first three cells, such as "A,x,x_dot". */
double entry(const char *csv, const char *key);

#endif
