/* Random numbers as pure functions of a key, so that none depends on which were drawn before it.
 * A seed is a key, and so is each branch of one. */
#ifndef PENDULA_BASE_RANDOM_H
#define PENDULA_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* The key of one of many independent things: a sensor, a tick, a point of a sweep. */
uint64_t random_branch(uint64_t key, uint64_t index);

/* Strictly between 0 and 1. */
double random_uniform(uint64_t key);
/* Of mean 0 and variance 1. */
double random_normal(uint64_t key);

/* Numbers from -1 to 1 that fill a cube evenly, for trial values: `axis` of the nth point. */
double quasi_random(size_t nth, size_t axis);

#endif
