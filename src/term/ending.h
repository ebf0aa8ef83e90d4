/* Ending the program at once and tidily, from any thread, whatever the others are doing.
 *
 * Work cannot be relied on to look for a request to stop: it may be deep in a derivation or in
 * another library. So whatever must not be left behind, such as a child or a temporary file, is
 * listed here for as long as it exists. */
#ifndef PENDULA_TERM_ENDING_H
#define PENDULA_TERM_ENDING_H

#include <pthread.h>
#include <stdbool.h>

/* How long work gets to end by itself after a signal. The cleanups get as long again. */
#define ENDING_GRACE_SECONDS 0.15

/* `run` is called while the work goes on in another thread. */
typedef struct Cleanup {
    void (*run)(void *context);
    void *context;
    struct Cleanup *next;
} Cleanup;

/* The caller keeps `cleanup` in place until it is removed. Removing one that is not listed does
 * nothing. */
void ending_add(Cleanup *cleanup);
void ending_remove(Cleanup *cleanup);

/* No ending comes between these two, which must be moments apart. */
void ending_hold(void);
void ending_release(void);

/* Runs the cleanups, oldest first, and flushes standard output. Then it dies by the signal, as the
 * caller's shell expects, or for 0 exits with success. A cleanup that blocks is given up. */
_Noreturn void ending_force(int signal_number);

/* Starts a thread that watches over the work, and so takes none of its signals. */
bool ending_start_watcher(pthread_t *thread, void *(*watch)(void *context), void *context);

#endif
