/* How many threads are worth starting, starting one, and waiting in one. */
#ifndef PENDULA_BASE_THREADS_H
#define PENDULA_BASE_THREADS_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* The cores that this process may run on, or fewer under a cgroup's quota. At least 1. */
size_t threads_available(void);

/* The tightest quota of the process's cgroups and their ancestors, in cores rounded up, or
 * SIZE_MAX. /proc and /sys are looked for under `root`, which is "" for the system's own. */
size_t threads_quota(const char *root);

/* With as much stack as a main thread has, whatever the system's default. */
bool thread_start(pthread_t *thread, void *(*run)(void *context), void *context);

/* Waits for a signal, but for no more than this part of a second. */
void thread_await(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds);

#endif
