/* A study's report: text with a chart, CSV, or the chart alone if -o names a picture. */
#ifndef PENDULA_CLI_REPORT_H
#define PENDULA_CLI_REPORT_H

#include "cli/arguments.h"
#include "draw/chart.h"

typedef struct {
    const Chart *chart;
    bool (*write_table)(const void *context, bool csv, FILE *file, Error *error);
    /* Lines for people. With CSV or a picture they go to standard error. */
    void (*write_findings)(const void *context, FILE *file);
    const void *context;
} Report;

/* Call it before the work begins. */
bool report_check(const Arguments *arguments, Error *error);
bool report_write(const Report *report, const Arguments *arguments, Error *error);

#endif
