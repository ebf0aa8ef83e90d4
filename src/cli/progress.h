/* A line on standard error, if that is a terminal, with the work done and the time left. */
#ifndef PENDULA_CLI_PROGRESS_H
#define PENDULA_CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

#include "study/meter.h"

typedef struct {
    bool enabled;
    uint64_t total;
    const char *unit;
    double started, due;
    bool is_shown;
} Progress;

/* `unit` is plural, as in "points". With NULL only the share is shown, and no count. */
Progress progress_start(uint64_t total, const char *unit);
/* It is redrawn a few times a second, and not at all for a job that is soon over. */
bool progress_is_due(const Progress *progress);
void progress_show(Progress *progress, uint64_t done);
/* Keeps it from being due for a second. */
void progress_postpone(Progress *progress);
/* Call it before anything else is written to the terminal. */
void progress_erase(Progress *progress);

/* Starts `progress`, and gives a meter for the whole job that shows on it. */
Meter progress_meter(Progress *progress);

#endif
