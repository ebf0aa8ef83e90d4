/* Running the built program as a user would, and reading the CSV that it prints. */
#ifndef PENDULA_TESTS_SHELL_H
#define PENDULA_TESTS_SHELL_H

#include "support/test.h"

/* The strings last until the test ends. */
typedef struct {
    int status;
    const char *out, *err;
} Outcome;

/* Runs a line of sh, in which `pendula` is the built program. A hang fails the test. */
Outcome shell(const char *format, ...) PRINTF_LIKE(1);
/* The same, but the test fails unless it exits 0. Returns its standard output. */
const char *shell_ok(const char *format, ...) PRINTF_LIKE(1);

/* The command must exit 2, print no data, and say `part`. */
#define assert_refused(command, part) shell_refused(command, part, __FILE__, __LINE__)
void shell_refused(const char *command, const char *part, const char *file, int line);

/* Rows count from 0 after the header, and `#` lines are skipped. An empty cell is NaN. */
size_t csv_row_count(const char *csv);
const double *csv_column(const char *csv, const char *name);
double csv_last(const char *csv, const char *name);

#endif
