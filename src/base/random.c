#include "base/random.h"

#include <math.h>

#include "base/number.h"

/* The constants are those of SplitMix64 (Steele, Lea and Flood, 2014). Traces depend on them. */
static const uint64_t GOLDEN_GAMMA = 0x9e3779b97f4a7c15;

static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

uint64_t random_branch(uint64_t key, uint64_t index)
{
    return mix(mix(key + GOLDEN_GAMMA) + (index + 1) * GOLDEN_GAMMA);
}

double random_uniform(uint64_t key)
{
    return ((double)(mix(key + GOLDEN_GAMMA) >> 12) + 0.5) * 0x1p-52;
}

/* The Box-Muller transform. */
double random_normal(uint64_t key)
{
    const double radius = sqrt(-2 * log(random_uniform(random_branch(key, 0))));
    return radius * cos(2 * NUMBER_PI * random_uniform(random_branch(key, 1)));
}

double quasi_random(size_t nth, size_t axis)
{
    /* Richtmyer's sequence, with numbers that are no squares in place of the primes. */
    const double k = (double)axis + 1, root = sqrt(k + floor(0.5 + sqrt(k)));
    return 2 * fmod((double)(nth + 1) * root * (1 + k / 7), 1) - 1;
}
