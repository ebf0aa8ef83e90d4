/* The seed of all that is random: a sweep's draws, and the noise of sensors. */
#ifndef PENDULA_CLI_SEED_OPTION_H
#define PENDULA_CLI_SEED_OPTION_H

#include <stdint.h>

#include "cli/arguments.h"

extern const Option option_seed;

/* It is 0 without the option. */
bool seed_option_read(const Arguments *arguments, uint64_t *seed, Error *error);

#endif
