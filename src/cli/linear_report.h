/* The linear system that a command line describes, for `linearize` and `lqr`. */
#ifndef PENDULA_CLI_LINEAR_REPORT_H
#define PENDULA_CLI_LINEAR_REPORT_H

#include "cli/control_options.h"
#include "control/linearization.h"
#include "table/table.h"

enum { REPORT_DIGITS = 6 };

extern const Option option_near;

/* Fills in the set-up and the request alone, with the goal that --near finds. Free the result even
 * if it fails. */
bool linear_report_read_request(const Arguments *arguments, Linearization *result, Error *error);
/* Says on standard error what the system leaves out. Free the result even if it fails. */
bool linear_report_read(const Arguments *arguments, bool for_controller, Linearization *result,
                        Error *error);

/* For people: the operating point as settings, on one line. */
void linear_report_point(const Linearization *linearization, FILE *file);
/* For people: a heading, and then one value a line. */
void linear_report_poles(const char *heading, const Spectrum *poles, FILE *file);

/* For CSV: one number under the header quantity,row,column,value. */
void linear_report_entry(Table *table, const char *quantity, const char *row, const char *column,
                         double value);

#endif
