#include "cli/seed_option.h"

const Option option_seed = {"--seed", "N", "choose other random numbers (0)", OPTION_PLAIN,
                            GROUP_NOISE};

/* Every whole number up to here is exact as a double. */
static const uint64_t MAX_SEED = (UINT64_C(1) << 53) - 1;

bool seed_option_read(const Arguments *arguments, uint64_t *seed, Error *error)
{
    size_t value = 0;
    if (!arguments_count(arguments, &option_seed, 0, (size_t)MAX_SEED, &value, error))
        return false;
    *seed = value;
    return true;
}
