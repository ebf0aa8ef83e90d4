/* What --data adds to `run`: the measured columns, and rows at the measurements' own times. A
 * zeroed RunData has no data, and adds nothing. */
#ifndef PENDULA_CLI_RUN_DATA_H
#define PENDULA_CLI_RUN_DATA_H

#include "cli/arguments.h"
#include "sim/measurements.h"
#include "sim/sampler.h"

typedef struct {
    Measurements measurements;
    const Model *model;
    bool sets_times; /* or else --every or --section does */
    size_t next;     /* the row that is due */
} RunData;

/* Drives the set-up, and reads the schedule, which by default ends with the data. Free the
 * measurements even if this fails. */
bool run_data_read(RunData *data, const Arguments *arguments, Setup *setup, Schedule *rows,
                   Error *error);

/* The time of the next measured row to print, or INFINITY. */
double run_data_due(const RunData *data);

/* Each appends a cell for every picked column that was measured. */
void run_data_put_names(const RunData *data, const size_t *picks, size_t count, Text *out);
void run_data_put_values(const RunData *data, const size_t *picks, size_t count, double time,
                         Text *out);

#endif
