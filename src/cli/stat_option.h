/* --stat, for a run or a sweep. */
#ifndef PENDULA_CLI_STAT_OPTION_H
#define PENDULA_CLI_STAT_OPTION_H

#include "cli/arguments.h"
#include "sweep/statistic.h"

extern const Option option_stat;

/* `statistics` has room for MAX_STATISTICS. */
bool stat_option_read(const Arguments *arguments, const Model *model, Statistic *statistics,
                      size_t *count, Error *error);

/* Refuses a statistic that cannot go with the other options. */
bool stat_option_check(const Arguments *arguments, const Statistic *statistics, size_t count,
                       Error *error);

#endif
